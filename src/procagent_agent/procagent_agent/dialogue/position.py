"""The sentences that say where the person is in the task. Many answers and announcements end with them."""

from procagent_agent.wording.phrases import any_of, joined, major, numbered, repetitions
from procagent_runtime.language import sentence

from .task_progress import TaskProgress


def position(progress: TaskProgress) -> str:
    """What is being done, and what comes next."""
    return joined(current(progress), upcoming(progress))


def current(progress: TaskProgress) -> str:
    """What is being done. Empty if no step is in hand."""
    step = progress.in_hand
    return sentence("progress.current", step=numbered(step, progress.count(step))) if step else ""


def upcoming(progress: TaskProgress) -> str:
    """What comes next, after a reminder of any step that is owed."""
    if not progress.next_steps:
        if failed := progress.out_of_tries:
            return sentence("progress.blocked", step=failed.title)
        if progress.ahead:
            return sentence("progress.too_late", steps=any_of([step.title for step in major(progress.ahead)]))
        return sentence("progress.none_after") if progress.in_hand else sentence("progress.none_left")
    owed = [step for step in progress.next_steps if step in progress.owed]
    onward = [step for step in progress.next_steps if step not in owed]
    choices = any_of([numbered(step, progress.count(step) + 1) for step in onward or owed])
    reminder = sentence("progress.still_needed", steps=repetitions(progress.owed)) if owed and onward else ""
    return joined(reminder, sentence("progress.next", steps=choices))
