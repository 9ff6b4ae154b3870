"""Choosing the sentences of an alarm, from the language's sentences/alarms.yaml. The task model raises the alarm."""

from procagent_agent.wording.phrases import all_of, any_of, major, repetitions
from procagent_fsm.model.events import Event
from procagent_runtime.language import sentence

from .task_progress import TaskProgress


def question(progress: TaskProgress, alarm: Event) -> str:
    """Says what was seen and what is wrong with it, and asks whether that is so."""
    step = progress.procedure.step(alarm.step)
    if alarm.missing:
        return sentence("alarms.steps_missing", step=step.title, unseen=unseen(progress, alarm.missing))
    if alarm.number > step.most:
        return sentence("alarms.too_often", step=step.title)
    return sentence("alarms.too_late", step=step.title)


def guidance(progress: TaskProgress, mistake: Event) -> str:
    """How to put right a mistake that the person has confirmed."""
    step = progress.procedure.step(mistake.step)
    lacking = [progress.procedure.step(name) for name in mistake.missing]
    if not lacking:
        return step.knowledge.recovery or sentence("alarms.noted")
    advice = step.knowledge.recovery or sentence("alarms.wait", step=step.title)
    needed = sentence("progress.still_needed", steps=repetitions(lacking))
    return f"{advice} {needed} {major(lacking)[0].knowledge.how}".strip()


def unseen(progress: TaskProgress, missing: tuple[str, ...]) -> str:
    """The clause that names the steps that were seen too seldom, or never."""
    partly, never = [], []
    for step in major([progress.procedure.step(name) for name in missing]):
        if (seen := progress.state.of(step.id).begun) >= step.count and len(missing) > 1:
            continue  # it was done, though too early itself
        if seen:
            partly.append(sentence("alarms.partial_count", step=step.title, seen=seen, count=step.count))
        else:
            never.append(step.title)
    clauses = []
    if partly:
        clauses.append(sentence("alarms.partly_seen", steps=all_of(partly)))
    if never:
        clauses.append(sentence("alarms.never_seen", steps=any_of(never)))
    return all_of(clauses)
