"""The words at the end of a run: how it ended, or why it stays open."""

from procagent_agent.wording.phrases import all_of, any_of, major, repetitions
from procagent_fsm.model.events import Event, late_steps
from procagent_runtime.language import sentence

from . import alarms
from .task_progress import TaskProgress


def ended(progress: TaskProgress, end: Event) -> str:
    procedure, state = progress.procedure, end.state
    if end.missing and all(procedure.step(name).is_watched and name != state.in_hand for name in end.missing):
        unseen = alarms.unseen(progress, end.missing)
        return sentence("announcements.ended_incomplete", task=procedure.name, unseen=unseen)
    if end.missing:
        return sentence("announcements.ended_short", task=procedure.name, steps=_lacking(progress, end))
    if late := _late(progress, end):
        return sentence("announcements.ended_late", task=procedure.name, steps=late)
    return sentence("announcements.all_done", task=procedure.name)


def still_open(progress: TaskProgress, event: Event) -> str:
    if failed := progress.out_of_tries:
        blocked = sentence("progress.blocked", step=failed.title)
        return f"{blocked} {sentence('announcements.stays_open')}" if failed.retry and failed.retry.way_out else ""
    if event.missing:
        return sentence("announcements.still_missing", steps=_lacking(progress, event))
    if late := _late(progress, event):
        deadline = progress.procedure.step(late_steps(event.report)[0]).deadline
        assert deadline is not None
        return sentence("announcements.still_late", steps=late, earlier=progress.procedure.steps[deadline.after].title)
    return sentence("announcements.stays_open")


def _lacking(progress: TaskProgress, event: Event) -> str:
    """What is missing. The ways of a choice that was not made are joined by "or"."""
    procedure, rows = progress.procedure, {row.id: row for row in event.state.steps}
    steps = major([procedure.step(name) for name in event.missing])
    others = [step for step in steps if rows[step.id].done >= rows[step.id].required]
    phrases = []
    for step in (step for step in steps if step not in others):
        ways = [one.title for one in others if one.phase == step.phase and _are_ways(progress, step.id, one.id)]
        phrases.append(any_of([repetitions([step] * (rows[step.id].required - rows[step.id].done)), *ways]))
    return all_of(phrases or [step.title for step in steps])


def _are_ways(progress: TaskProgress, first: str, second: str) -> bool:
    """Whether either of two steps would do."""
    procedure = progress.procedure
    step, other = procedure.step(first), procedure.step(second)
    return procedure.ids.index(second) in step.alternatives or (step.optional and other.optional)


def _late(progress: TaskProgress, event: Event) -> str:
    late = late_steps(event.report)
    return all_of([progress.procedure.step(name).title for name in late]) if late else ""
