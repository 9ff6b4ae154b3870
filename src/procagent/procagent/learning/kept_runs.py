"""The runs of a task that can be learnt from: those with pictures, and with steps that the person confirmed."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from procagent.jobs.cache import Memo
from procagent.jobs.progress import note
from procagent.training.demonstrations import Demonstration, Stretch
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.records.folders import PICTURES, media_files, run_folder
from procagent_fsm.records.run_record import RUNNING, RunRecord
from procagent_fsm.records.store import RunFilter, StationRecords
from procagent_perception.sources.source import Source
from procagent_perception.sources.video import read_video
from procagent_runtime.errors import InputError

from .labels import Piece, pieces_of

LOOKED_AT, MOST_RUNS = 500, 16
ENOUGH_EXAMPLES = 8  # runs that confirm a step. An older run is taken only for a step that has fewer


@dataclass(frozen=True)
class KeptRun:
    """A run with its video, and what was done in it."""

    id: str
    video: Path
    pieces: list[Piece]
    is_flawless: bool
    memo: Memo  # in the run's own folder, so that it goes when the run does

    def demonstration(self, procedure: Procedure) -> Demonstration:
        """The run as training takes it. Its guesses, and long gaps between its steps, teach nothing."""
        confirmed = [piece for piece in self.pieces if piece.is_confirmed]
        stretches = tuple(Stretch(procedure.ids.index(one.step), one.start_s, one.end_s) for one in confirmed)
        return Demonstration(self.video, Source(video=str(self.video)), stretches, stretches, (), is_partial=True)


def kept_runs(records: StationRecords, task: Task) -> list[KeptRun]:
    """The newest that together give enough examples of each step, the oldest first."""
    chosen, examples = list[KeptRun](), Counter[str]()
    for row in records.page(RunFilter(task=task.procedure.id), LOOKED_AT):
        videos = media_files(records.folder, row.id, PICTURES)
        if len(chosen) == MOST_RUNS or row.outcome == RUNNING or not videos or not (record := records.record(row.id)):
            continue
        origin_s, video = videos[0]  # after a fault there are more, which begin in the middle of the work
        pieces = pieces_of(record, origin_s, _unchanged_steps(record, task.procedure))
        pieces = [piece for piece in pieces if piece.step in task.procedure.ids]
        if not any(piece.is_confirmed and examples[piece.step] < ENOUGH_EXAMPLES for piece in pieces):
            continue
        length_s = _length_s(video)
        pieces = [piece for piece in pieces if (piece.start_s + piece.end_s) / 2 < length_s]
        if confirmed := {piece.step for piece in pieces if piece.is_confirmed}:
            examples.update(confirmed)
            memo = Memo(run_folder(records.folder, row.id) / "learning")
            chosen.append(KeptRun(row.id, video, pieces, row.has_ended and row.right_first_time, memo))
    return chosen[::-1]


def _unchanged_steps(record: RunRecord, procedure: Procedure) -> set[str]:
    """The steps that were worded in that run as they are now. What was learnt of another no longer holds."""
    try:
        then = {step.id: (step.title, step.knowledge.how) for step in parse_procedure(record.task_source).steps}
    except InputError:
        return set()
    return {step.id for step in procedure.steps if then.get(step.id) == (step.title, step.knowledge.how)}


def _length_s(video: Path) -> float:
    try:
        return max(t_s for t_s, _ in read_video(video))
    except InputError as error:
        note(f"warning: a run is left out: {error}")
        return 0.0
