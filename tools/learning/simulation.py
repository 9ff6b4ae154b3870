"""Runs of labelled takes, with the real engine and a simulated person, kept as a station would keep them."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby
from pathlib import Path
from uuid import uuid4

from procagent.datasets.step_files import read_step_file
from procagent.learning.comparison import Scored, Tally, play, tally
from procagent.learning.labels import Piece
from procagent.learning.person import Person
from procagent.offline.inputs import recorded_frames
from procagent.offline.models import Models
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Kind
from procagent_fsm.records.folders import PICTURES, media_path
from procagent_fsm.records.media import PictureWriter
from procagent_fsm.records.outbox import Outbox
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import RunWriter
from procagent_perception.sources.source import Source
from procagent_runtime.models.profiles import Profile

LATEST_S = 3.0


def true_pieces(video: Path, labels: Sequence[str], task: Task) -> tuple[list[Piece], int]:
    """What a take's step file shows of the written steps, which have these labels, and how much else it shows."""
    groups = [list(rows) for _, rows in groupby(read_step_file(video.with_suffix(".csv")), lambda row: row.label)]
    blocks = SequenceMatcher(None, labels, [rows[0].label for rows in groups]).get_matching_blocks()
    pairs = [(task.procedure.ids[block.a + i], groups[block.b + i]) for block in blocks for i in range(block.size)]
    return [Piece(step, rows[0].start_s, rows[-1].end_s, True) for step, rows in pairs], len(groups) - len(pairs)


def keep_run(records: StationRecords, task: Task, video: Path, pieces: list[Piece], profile: Profile, seed: int) -> str:
    """Does the take on the person's word, and keeps its record and its pictures. Returns the run's id."""
    run, run_id, outbox = Run(task, Tracking(), (0.0,) * len(task.procedure.steps)), uuid4().hex[:12], Outbox(records)
    writer, pictures, frames = RunWriter(records, outbox, run_id, task), None, list[Scored]()
    for frame in recorded_frames(Source(video=str(video)), profile):
        pictures = pictures or PictureWriter(media_path(records.folder, run_id, PICTURES, 0.0), 0.0, frame.pixels)
        pictures.add(frame.t_s, frame.pixels)
        frames.append((frame.t_s, (), True))
    assert pictures is not None
    pictures.close()
    writer.start("simulation", str(video))
    for events, by_person in play(run, task.procedure, _person(run, task, pieces, seed), frames):
        if events:
            writer.note_events(events, by_person, run.report())
    outbox.flush()
    writer.close()
    return run_id


def follow(models: Models, video: Path, pieces: list[Piece], seed: int) -> Counter[str]:
    """The counts for one unseen take."""
    task = models.task
    run = Run(task, Tracking(), (0.0,) * len(task.procedure.steps))
    scored = models.scored(Source(video=str(video))) if task.procedure.needs_proposer else ()
    frames = ((frame.t_s, scores, familiar) for frame, scores, familiar in scored if scores)
    person = _person(run, task, pieces, seed)
    events = [event for events, _ in play(run, task.procedure, person, frames) for event in events]
    total = sum(tally(task.procedure, pieces, events).values(), Tally())
    alarms = sum(event.kind is Kind.DISMISSED for event in events)
    return Counter(takes=1, words=person.words, false_alarms=alarms, **vars(total))


def followed(task: Task, profile: Profile, takes: dict[Path, list[Piece]]) -> Counter[str]:
    totals = Counter[str]()
    with closing(Models(task, profile)) as models:
        for seed, (video, pieces) in enumerate(takes.items()):
            totals.update(follow(models, video, pieces, seed))
    return totals


def _person(run: Run, task: Task, pieces: list[Piece], seed: int) -> Person:
    return Person(run, task.procedure, pieces, partial(random.Random(seed).uniform, 0, LATEST_S))
