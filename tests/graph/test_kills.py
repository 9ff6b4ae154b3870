"""A hundred seeded kills each of a run's and a capture's writer, with nothing acknowledged lost."""

import itertools
import json
import os
import random
import signal
import time
from types import SimpleNamespace

import pytest

from procagent_fsm.engine.journal import Journal, RunHeader
from procagent_fsm.records.outbox import Outbox
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import RunWriter
from procagent_perception.capture import reader
from procagent_perception.capture.recorder import Recorder
from procagent_runtime.models.profiles import CaptureSettings
from tests.helpers.support import Bench, draw, make_task

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")
KILLS = 100


def killed(work, dice):
    """What `work` yielded, in a process of its own, before SIGKILL came a moment after the first."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            for value in work():
                os.write(writing, json.dumps(value).encode() + b"\n")
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        first = pipe.readline()
        time.sleep(dice.uniform(0, 0.005))
        os.kill(pid, signal.SIGKILL)
        assert os.waitpid(pid, 0)[1] == signal.SIGKILL
        return [json.loads(line) for line in (first, *pipe)]


def test_no_acknowledged_step_is_lost(tmp_path):
    task, dice, journal = make_task({"id": "a", "count": 50}), random.Random(0), Journal(tmp_path, [])

    def recover():
        bench = Bench(task, "vote")
        if page := journal.read(60):
            page.restore(bench.run, task)
        return bench

    def work():
        bench = recover()
        while True:
            bench.do("correct", "a", count := bench.counts.get("a", 0) % 50 + 1)
            journal.write(RunHeader("run"), task, bench.run)
            yield count

    for _ in range(KILLS):
        last = killed(work, dice)[-1]
        assert recover().counts["a"] in (last, last % 50 + 1)


def test_every_announced_event_is_in_the_run_s_record_once(tmp_path):
    task, dice, journal = make_task({"id": "a", "count": 50}), random.Random(0), Journal(tmp_path, [])
    first = StationRecords(tmp_path)
    first.row("run")  # so that no child has to make the tables
    first.database.close()

    def work():
        bench, records, page = Bench(task, "vote"), StationRecords(tmp_path), journal.read(60)
        writer = RunWriter(records, outbox := Outbox(records), "run", task)
        writer.start("bench", "", page.unrecorded if page else None)
        if page:
            page.restore(bench.run, task)
        while True:
            events = bench.run.correct("a", count := 1 - bench.counts.get("a", 0))
            writer.note_events(events, True, bench.run.report())
            journal.write(RunHeader("run"), task, bench.run, waiting := outbox.waiting("run"))
            outbox.flush()
            yield count, [entry.key for entry in waiting]

    announced = {key for _ in range(KILLS) for _, keys in killed(work, dice) for key in keys}
    entries = StationRecords(tmp_path).record("run").entries
    assert announced <= {entry.key for entry in entries}
    changes = [entry.kind for entry in entries if entry.kind in ("done", "withdrawn")]
    assert len(changes) >= KILLS and set(changes[::2]) == {"done"} and set(changes[1::2]) == {"withdrawn"}


def test_no_written_record_is_lost(tmp_path):
    audience = SimpleNamespace(say=id, opened=id, sealed=id)
    recorder = Recorder(CaptureSettings(output_root=str(tmp_path), fps=30), "bench", audience)
    dice, said, picture = random.Random(0), [], draw("disc")[::10, ::10]

    def work():
        recorder.recover()
        recorder.start(time.time())
        for number in itertools.count():
            recorder.see(time.time() - 4 + number / 30, number, picture)
            recorder.hear(text := f"{os.getpid()} {number}", time.time())
            yield text

    for _ in range(KILLS):
        said += killed(work, dice)
    recorder.recover()
    recorder.stop()
    [folder] = tmp_path.glob("sessions/*")
    reader.verify(packet := reader.read_packet(folder))
    assert set(said) <= {row.text for row in packet.transcript.rows} and packet.counts.frames >= 0.9 * len(said)
