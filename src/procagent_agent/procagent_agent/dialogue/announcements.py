"""What the agent says of its own accord as a run goes on. Code chooses it, so it cannot contradict the task model."""

from procagent_agent.wording.phrases import any_of, exact_duration, joined, numbered, ordinal
from procagent_fsm.model.events import Checking, Event, Kind
from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence

from . import alarms
from .position import position, upcoming
from .task_progress import TaskProgress


def opening(progress: TaskProgress) -> str:
    """The first words of a run."""
    greeting = sentence("announcements.opening", task=progress.procedure.name)
    if progress.state.checking or not progress.next_steps:
        return greeting
    first = any_of([step.title for step in progress.next_steps])
    return joined(greeting, sentence("announcements.first_step", steps=first))


def step_entered(step: Step, number: int, checking: Checking) -> str:
    """The instruction for a step that has evidence of its own."""
    assert step.evidence is not None
    if step.evidence.enter:
        return joined(step.evidence.enter, checking.problem)
    said = [sentence("announcements.step_entered", step=numbered(step, number)), step.knowledge.how]
    if timer := checking.timer:
        said.append(sentence("announcements.timer_set", duration=exact_duration(timer.elapsed_s + timer.remaining_s)))
    if step.evidence.trigger is None:
        said.append(sentence("announcements.say_next_when_done"))
    return joined(*said, checking.problem)


def step_complete(progress: TaskProgress, step: Step, checking: Checking) -> str:
    """The news that a step's evidence is complete."""
    assert step.evidence is not None
    if step.evidence.complete:
        return step.evidence.complete
    said = sentence("announcements.time_up") if checking.timer else sentence("announcements.step_done", step=step.title)
    if step.evidence.waits:
        return joined(said, sentence("announcements.say_next"))
    # A step with evidence of its own is announced when it is entered.
    if all(other.evidence for other in progress.next_steps):
        return said
    return joined(said, upcoming(progress))


def question(progress: TaskProgress, event: Event) -> str:
    """The words for a question of the task model's."""
    if event.kind is Kind.CHECK_IN:
        return sentence("questions.check_in", position=position(progress))
    step = progress.procedure.step(event.step)
    if event.kind is Kind.CONFIRM:
        return sentence("questions.cannot_see", step=numbered(step, event.number))
    if event.kind is Kind.REVIEW and event.number > 1:
        return sentence("questions.review_again", step=step.title, ordinal=ordinal(event.number))
    if event.kind is Kind.REVIEW:
        return sentence("questions.review_first", step=step.title)
    return alarms.question(progress, event)


def unseen_step(step: Step, number: int) -> str:
    """Asks whether they have done a repetition that the camera did not see."""
    if number > 1:
        return sentence("questions.not_seen_again", step=step.title, ordinal=ordinal(number))
    return sentence("questions.not_seen_first", step=step.title)


def remark(progress: TaskProgress, event: Event) -> str:
    """What is said of an event that is no question. Empty for those that pass in silence."""
    procedure = progress.procedure
    match event.kind:
        case Kind.MISTAKE:
            return alarms.guidance(progress, event)
        case Kind.NOTED:
            return event.text
        case Kind.UNFAMILIAR:
            return sentence("announcements.unfamiliar_place")
        case Kind.DISMISSED:
            return sentence("alarms.dismissed")
        case Kind.PUT_RIGHT if event.step in event.state.allowed:
            return sentence("alarms.put_right_and_allowed", step=procedure.step(event.step).title)
        case Kind.PUT_RIGHT:
            return sentence("alarms.put_right")
        case Kind.CORRECTED:
            return joined(sentence("commands.corrected"), position(progress))
        case Kind.STEP_SKIPPED:
            return joined(sentence("commands.skipped", step=procedure.step(event.step).title), position(progress))
        case Kind.RESTARTED:
            return joined(sentence("commands.restarted"), position(progress))
        case Kind.UNDONE if event.question_id:
            return sentence("commands.answer_undone")
        case Kind.UNDONE:
            return joined(sentence("commands.undone"), position(progress))
        case Kind.PAUSED:
            return sentence("commands.paused")
        case Kind.RESUMED:
            return joined(sentence("commands.resumed"), position(progress))
        case Kind.ENDED if event.missing:
            unseen = alarms.unseen(progress, event.missing)
            return sentence("announcements.ended_incomplete", task=procedure.name, unseen=unseen)
        case Kind.ENDED:
            return sentence("announcements.all_done", task=procedure.name)
    return ""
