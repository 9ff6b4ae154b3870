"""Which steps people have had to correct the camera on, and which therefore go back to their word."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from procagent_fsm.formats.fit import Sight
from procagent_fsm.formats.task import Task

from .run_record import RunRecord
from .store import Records, RunFilter
from .writer import fit_sha256

RECENT_RUNS, TOO_OFTEN = 5, 3
MOVED_TO_WORD = "moved_to_word"
BY_CAMERA = ("seen", "verified", "inferred")
ADVICE = "People kept correcting it."


def corrected_steps(record: RunRecord) -> set[str]:
    """The steps that the person counted themselves, or took out of the camera's count without any rework."""
    real_setbacks = {entry.at for entry in record.entries if entry.kind in ("taken_back", "restarted", "step_skipped")}
    bases, corrected = {}, set()
    for entry in record.entries:
        repetition = (entry.step, entry.details.get("number"))
        if entry.kind == "step":
            bases[repetition] = entry.details["basis"]
        if entry.by_person and entry.at not in real_setbacks:
            was_missed = entry.kind == "step" and bases[repetition] == "told"
            if was_missed or (entry.kind == "withdrawn" and bases.get(repetition) in BY_CAMERA):
                corrected.add(entry.step)
    return corrected


def steps_to_move_back(task: Task, recent: Sequence[RunRecord]) -> list[str]:
    """The steps that go by sight, and should not. One that has been moved back stays so until the fit changes."""
    counts = Counter(step for record in recent for step in corrected_steps(record))
    moved = {entry.step for record in recent for entry in record.entries if entry.kind == MOVED_TO_WORD}
    by_sight = (step.id for step in task.procedure.steps if step.is_watched and not task.fit.needs_word(step.id))
    return [step for step in by_sight if step in moved or counts[step] >= TOO_OFTEN]


def recent_runs(records: Records, task: Task) -> list[RunRecord]:
    """The task's last runs with the camera and this very fit. Runs on a recording say nothing of the bench."""
    if task.weights is None:
        return []
    fit = fit_sha256(task)
    rows = records.page(RunFilter(task=task.procedure.id), 4 * RECENT_RUNS)
    chosen = [row for row in rows if row.fit_sha256 == fit and row.report and not row.played][:RECENT_RUNS]
    return [record for row in chosen if (record := records.record(row.id))]


def on_their_word(task: Task, steps: Collection[str]) -> Task:
    """The task, with the person to be asked about those steps."""
    verdict = Sight(verdict="word", done=0, found=0, reported=0, advice=ADVICE)
    sight = task.fit.sight | dict.fromkeys(steps, verdict)
    return replace(task, fit=task.fit.model_copy(update={"sight": sight})) if steps else task
