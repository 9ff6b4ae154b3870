"""Records of live runs: what they hold, however the run ends, and with the nodes killed at random moments."""

import os
import random
import subprocess
from collections import Counter

import av
import pytest
from sensor_msgs.msg import Image

from procagent_fsm.model.event_lines import kind_name
from procagent_fsm.nodes.convert import to_event
from procagent_fsm.records.folders import media_files
from procagent_fsm.records.removal import delete_run
from procagent_fsm.records.store import RunFilter, StationRecords
from procagent_msgs.msg import ArchiveStatus, RecordStatus, Sound, TaskState
from procagent_msgs.srv import Control, GiveValue, Identify
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.sounds import to_sound
from tests.helpers.peer import graph
from tests.helpers.support import Live, chain, draw, task_text

WORD = {"evidence": {"word": True}}
QUIET = ("--microphone", "off", "--loudspeaker", "off", "--console", "off", "--camera", "off")


@pytest.fixture
def records(tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_RECORDS", str(tmp_path / "records"))
    return StationRecords()


def write_task(folder, *steps, **top):
    (folder / "task.yaml").write_text(task_text(*steps, **top, format=3))
    return folder


def running(peer, recoveries=0):
    peer.wait(
        lambda: peer.states and (peer.states[-1].status, peer.states[-1].recoveries) == (TaskState.RUNNING, recoveries)
    )
    return peer.states[-1].run_id


def only_record(records):
    [row] = records.page(RunFilter(), 10)
    return records.record(row.id)


def test_a_run_that_is_stopped_and_resumed_is_one_record_of_all_that_happened(tmp_path, records):
    torque = {"id": "torque", "after": ["lid"], "evidence": {"number": "Nm", "at_least": 20, "at_most": 25}}
    task = write_task(tmp_path, *chain("base", "lid", **WORD), torque)
    command = ("run", task, *QUIET, "--operator", "Shift B", "--serial", "001042")
    with Live(*command) as live:
        live.until("agent", "base")
        live.type("what is next?")
        live.until("agent", "lid")
        live.type("next")
        live.until("done")
        live.type("I need a supervisor")
        live.until("trouble")
    assert only_record(records).row.outcome == "interrupted"
    with Live(*command, namespace=live.namespace) as live:
        live.until("agent", "lid")
        for text, kind in (("next", "done"), ("31 Nm", "value_rejected"), ("22 Nm", "end")):
            live.type(text)
            live.until(kind)
    record = only_record(records)
    row, kinds = record.row, [entry.kind for entry in record.entries]
    assert (row.operator, row.serial, row.outcome, row.right_first_time) == ("Shift B", "001042", "completed", False)
    assert row.station.endswith(live.namespace) and record.task_source == (task / "task.yaml").read_text()
    assert [(one.step, one.basis, one.value) for one in row.report] == [
        ("base", "told", ""),
        ("lid", "told", ""),
        ("torque", "rejected", "31 Nm"),
        ("torque", "told", "22 Nm"),
    ]
    assert all(
        kinds.count(kind) == 1 for kind in ("started", "identified", "trouble", "interrupted", "recovered", "end")
    )
    assert [(one.step, one.details["text"]) for one in record.entries if one.kind == "question"] == [
        ("base", "what is next?")
    ]
    assert not (records.folder / "runs").exists()  # nobody asked for pictures or sound


def test_pictures_and_sound_are_kept_when_asked_for_and_go_with_the_run(tmp_path, records):
    task = write_task(tmp_path, {"id": "unit", "evidence": {"serial": True}}, {"id": "lid", **WORD}, keep=["pictures"])
    with graph(task_model={"keep": "sound"}, archive={}) as peer:
        images = peer.node.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        sounds = peer.node.create_publisher(Sound, names.HEARD_SOUND, qos.EVENTS)
        status, record = (
            peer.hear(ArchiveStatus, names.ARCHIVE_STATUS, qos.LATCHED),
            peer.hear(RecordStatus, names.RECORD, qos.LATCHED),
        )
        peer.wait(lambda: status)
        assert not images.get_subscription_count()
        assert peer.call(Identify, names.IDENTIFY, operator_name="x" * 200).code == Identify.Response.REFUSED
        peer.call(Identify, names.IDENTIFY, operator_name=" Badge\t17\n")
        goal = peer.send(str(task))
        run_id = running(peer)
        peer.wait(lambda: status[-1].keeps_pictures and status[-1].keeps_sound and images.get_subscription_count())
        for i in range(12):
            images.publish(to_image(draw("disc", i / 10), peer.node.get_clock().now().nanoseconds / 1e9, ""))
            sounds.publish(to_sound(bytes(3200), 16000))
            peer.linger(0.1)
        peer.call(GiveValue, names.GIVE_VALUE, value="P-7")
        peer.wait(lambda: record[-1].serial == "P-7")
        peer.call(Control, names.PAUSE)
        peer.wait(lambda: not (status[-1].keeps_pictures or status[-1].keeps_sound or images.get_subscription_count()))
        goal.cancel_goal_async()
        peer.result(goal.get_result_async())
    row = records.row(run_id)
    assert (row.operator, row.serial, row.outcome) == ("Badge 17", "P-7", "cancelled")
    [(_, video)], [(_, sound)] = (media_files(records.folder, run_id, kind) for kind in ("pictures", "sound"))
    with av.open(str(video)) as pictures, av.open(str(sound)) as heard:
        assert len(list(pictures.decode(video=0))) >= 6 and heard.duration > 0.5e6
    delete_run(records, run_id)
    assert not video.parent.exists()


def test_a_full_disk_is_said_once_and_the_record_catches_up(tmp_path, monkeypatch):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", disk], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted without root")
    try:
        (disk / "filler").write_bytes(bytes(1 << 20))
        env = os.environ | {"PROCAGENT_RECORDS": str(disk / "records"), "PROCAGENT_JOURNALS": str(disk / "journals")}
        task = write_task(tmp_path, *chain("base", "lid", "screw", **WORD))
        with graph(
            env, task_model={"task": task, "keep": "pictures"}, agent={"has_verifier": False}, archive={}
        ) as peer:
            peer.heard("do base")
            peer.say("next", "do lid")
            assert sum("I will go on following you" in one.text for one in peer.said) == 1
            (disk / "filler").unlink()
            peer.say("next", "saved again")
            peer.call(Control, names.NEXT)
            peer.wait(lambda: peer.states[-1].status == TaskState.FINISHED)
        records = StationRecords(disk / "records")
        done = [entry.step for entry in only_record(records).entries if entry.kind == "done"]
        records.database.close()
        assert done == ["base", "lid", "screw"]
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_an_ending_that_could_not_be_written_and_a_change_of_shift_outlast_the_node(tmp_path, records):
    task = write_task(tmp_path, {"id": "lid", **WORD})
    with graph(task_model={"operator": "Early", "serial": "A-1"}) as peer:
        peer.send(str(task))
        first = running(peer)
        peer.call(Identify, names.IDENTIFY, operator_name="Late")
        with records.database.transaction(writes=True):
            peer.call(Control, names.NEXT)
            peer.wait(lambda: peer.states[-1].status == TaskState.FINISHED)
            peer.crash("task_model")
        peer.wait(lambda: peer.states[-1].status == TaskState.IDLE)
        peer.linger(1)  # for the action's new server
        peer.send(str(task))
        second = running(peer)
    rows = [records.row(run_id) for run_id in (first, second)]
    assert [(row.outcome, row.operator, row.serial) for row in rows] == [
        ("completed", "Late", "A-1"),
        ("interrupted", "Late", ""),
    ]


@pytest.mark.parametrize("kills", [2, pytest.param(100, marks=[pytest.mark.soak, pytest.mark.timeout(1800)])])
def test_every_announced_event_is_in_the_record_once(tmp_path, records, kills):
    steps = [{"id": f"step_{i}", "count": 100, **WORD} for i in range(20)]
    dice, task = random.Random(0), write_task(tmp_path, *steps)
    with graph(task_model={}) as peer:
        peer.send(str(task))
        done = peer.node.create_client(Control, names.NEXT)
        for kill in range(kills):
            running(peer, kill)
            peer.wait(done.service_is_ready)
            peer.call(Control, names.NEXT)
            for _ in range(8):
                done.call_async(Control.Request())
            peer.linger(dice.uniform(0, 0.05))
            peer.crash("task_model")
        running(peer, kills)
        peer.call(Control, names.STOP)
        peer.wait(lambda: peer.states[-1].status == TaskState.FINISHED)
    record = only_record(records)
    announced = Counter((kind_name(event), event.step, event.number) for event in map(to_event, peer.events))
    recorded = Counter((entry.kind, entry.step, entry.details.get("number", 0)) for entry in record.entries)
    assert len(announced) > 2 * kills and all(recorded[event] == 1 for event in announced)
    assert sum(one.kind == "done" for one in record.entries) == sum(one.basis == "told" for one in record.row.report)
    print(f"{len(announced)} events were announced over {kills} kills")
