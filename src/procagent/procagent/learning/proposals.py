"""Proposing a new fit, accepting it, and going back. Until it is accepted, the task's folder is not touched."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from procagent.training.trainer import write_task
from procagent_fsm.formats.task import FIT_FILE, TASK_FILE, TASK_FILES, WEIGHTS_FILE, Task, read_task
from procagent_fsm.records.proposal import PROPOSAL_FILE, Figures, Proposal, StepChange, proposal_folder, read_proposal
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import fit_sha256
from procagent_perception.proposer.head import Head
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.swaps import swapping
from procagent_runtime.io.text import listed, saved_like
from procagent_runtime.models.profiles import Profile

from .comparison import Tally
from .kept_runs import kept_runs
from .learner import LEAST_RUNS, Learnt, can_earn_sight, goes_by_sight, learn, with_second_look

EARLIER_FITS, ACCEPTED_FILE = "earlier_fits", "accepted.sha256"


def propose(records: StationRecords, task: Task, profile: Profile, shots: int | None, clips: int) -> Proposal:
    """Learns from the task's kept runs, and stores the result in place of any earlier proposal."""
    procedure = task.procedure
    if procedure.guide or task.path.name != TASK_FILE:
        raise InputError(f"{task.path}: only a task in a folder of its own, as {TASK_FILE}, can learn from its runs")
    if not any(map(can_earn_sight, procedure.steps)):
        raise InputError(f"{task.path}: every step has a value, a timer or a question, so there is nothing to learn")
    records.close_abandoned()
    if len(runs := kept_runs(records, task)) < LEAST_RUNS:
        raise InputError(
            f"learning takes {LEAST_RUNS} runs of {procedure.id} that have pictures and steps which the person "
            f"confirmed; there {'is' if len(runs) == 1 else 'are'} {len(runs)}. Run it with `--keep pictures`"
        )
    ids = tuple(run.id for run in runs)
    learnt = learn(task, runs, profile, shots)
    refusal = (
        "No run has been kept since the present fit." if set(ids) <= set(task.fit.runs) else _refusal(task, learnt)
    )
    if not refusal:
        learnt = with_second_look(learnt, task, profile, clips)
    proposal = Proposal(
        task_sha256=task.sha256, fit_sha256=fit_sha256(task), runs=ids, refusal=refusal, steps=_changes(task, learnt)
    )
    if any(records.row(run_id) is None for run_id in ids):
        raise InputError("one of the runs was deleted meanwhile; learn again")
    with swapping(proposal_folder(records.folder, task), TASK_FILES) as made:
        (made / PROPOSAL_FILE).write_text(proposal.model_dump_json(), encoding="utf-8")
        if not refusal:
            (made / TASK_FILE).write_bytes(saved_like(learnt.source, task.path))
            learnt.fit.write(made / FIT_FILE)
            learnt.head.write(made / WEIGHTS_FILE)
    return proposal


def accept(records: StationRecords, task: Task) -> None:
    """Makes the proposal the task's fit. The task as it was goes to a new folder in `earlier_fits`."""
    proposed, folder = _proposed_task(records, task), task.path.parent
    if config_dir() in task.path.parents:
        raise InputError(f"{task.procedure.id} is a shipped task, which stays as it is; add --out to write a copy")
    earlier = Path(EARLIER_FITS, str(max(_earlier_numbers(folder), default=0) + 1))
    with swapping(folder) as made:
        (made / earlier).mkdir(parents=True)
        (made / earlier / ACCEPTED_FILE).write_text(proposed.sha256)
        for name in TASK_FILES:
            if (folder / name).exists():
                shutil.copyfile(folder / name, made / earlier / name)
            shutil.copyfile(proposed.path.with_name(name), made / name)
    shutil.rmtree(proposed.path.parent, ignore_errors=True)


def write_copy(records: StationRecords, task: Task, out: Path) -> None:
    """Writes the task with its proposal to another folder."""
    proposed = _proposed_task(records, task)
    assert proposed.weights is not None
    write_task(replace(task, source=proposed.source), out, Head.read(proposed.weights), proposed.fit, {})


def go_back(task: Task) -> None:
    """Puts back the fit from before the last that was accepted."""
    folder = task.path.parent
    if not (numbers := _earlier_numbers(folder)):
        raise InputError(f"{folder} has no earlier fit to go back to")
    earlier = Path(EARLIER_FITS, str(max(numbers)))
    if (folder / earlier / ACCEPTED_FILE).read_text() != task.sha256:
        raise InputError(
            f"{task.path} has been edited since that fit was accepted, and going back would lose the edits. "
            f"The earlier files are in {folder / earlier}"
        )
    with swapping(folder, [*TASK_FILES, *(str(earlier / name) for name in (*TASK_FILES, ACCEPTED_FILE))]) as made:
        for name in TASK_FILES:
            if (folder / earlier / name).exists():
                shutil.copyfile(folder / earlier / name, made / name)
    with suppress(OSError):
        (folder / earlier).rmdir()
        (folder / EARLIER_FITS).rmdir()


def offered(records: StationRecords, task: Task) -> Proposal:
    """The proposal that can be accepted."""
    proposal = read_proposal(records.folder, task)
    if proposal is None:
        raise InputError(f"no fit has been proposed for {task.path} as it is now; use --from-runs first")
    if proposal.refusal:
        raise InputError(f"the last fit is not offered. {proposal.refusal}")
    return proposal


def _proposed_task(records: StationRecords, task: Task) -> Task:
    offered(records, task)
    return read_task(proposal_folder(records.folder, task) / TASK_FILE)


def _earlier_numbers(folder: Path) -> list[int]:
    names = (path.parent.name for path in (folder / EARLIER_FITS).glob(f"*/{ACCEPTED_FILE}"))
    return [int(name) for name in names if name.isdecimal()]


def _refusal(task: Task, learnt: Learnt) -> str:
    # Nobody confirms a step that the camera follows well, so no figure would show this loss.
    seen = [step for step in task.procedure.steps if goes_by_sight(task, step)]
    if lost := [step.title for step in seen if learnt.examples[step.id] < LEAST_RUNS]:
        return f"It is worse than the present one: it would lose sight of {listed(lost)}, which too few runs confirm."
    before, after = (sum(tallies.values(), Tally()) for tallies in (learnt.before, learnt.after))
    if not after.found:
        return "No step is yet followed well enough to go by sight."
    if after.f1 < before.f1:
        return f"It is worse than the present one: its F1 over all steps is {after.f1:.2f}, against {before.f1:.2f}."
    return ""


def _changes(task: Task, learnt: Learnt) -> tuple[StepChange, ...]:
    changes = []
    for step in filter(can_earn_sight, task.procedure.steps):
        before = Figures(by_sight=goes_by_sight(task, step), **vars(learnt.before[step.id]))
        after = Figures(by_sight=learnt.fit.is_seen(step.id), **vars(learnt.after[step.id]))
        advice = learnt.fit.sight[step.id].advice
        changes.append(StepChange(step=step.id, title=step.title, before=before, after=after, advice=advice))
    return tuple(changes)
