"""The words about timers and deadlines that run beside the work."""

from collections.abc import Sequence

from procagent_agent.wording.phrases import exact_duration, joined, with_how
from procagent_fsm.model.events import Countdown, Event, Kind, Purpose
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.language import sentence

from . import briefings

KINDS = (
    Kind.TIMER_STARTED,
    Kind.TIMER_UP,
    Kind.TIMER_CANCELLED,
    Kind.DEADLINE_STARTED,
    Kind.DEADLINE_NEAR,
    Kind.DEADLINE_PASSED,
)
MOST_READ_OUT = 3


def news(procedure: Procedure, event: Event) -> str:
    """What is said of an event of one of `KINDS`."""
    duration = exact_duration(event.number)
    if event.kind is Kind.TIMER_CANCELLED:
        return sentence("timers.cancelled")
    if event.kind is Kind.TIMER_UP:
        return sentence("timers.own_up", duration=duration)
    if not event.step:
        return sentence("announcements.timer_set", duration=duration)
    step = procedure.step(event.step)
    if event.kind is Kind.TIMER_STARTED:
        begin = joined(
            briefings.warnings(step), with_how(sentence("announcements.step_entered", step=step.title), step)
        )
        return joined(begin, briefings.needs(step), sentence("announcements.timer_set", duration=duration))
    if event.kind is Kind.DEADLINE_STARTED:
        return sentence("timers.deadline_started", step=step.title, duration=duration)
    if event.kind is Kind.DEADLINE_NEAR:
        return sentence("timers.deadline_near", step=step.title, duration=duration)
    assert step.deadline is not None
    advice = step.knowledge.recovery or sentence("timers.start_over", step=procedure.steps[step.deadline.after].title)
    return joined(sentence("timers.deadline_passed", step=step.title), advice)


def read_out(procedure: Procedure, countdowns: Sequence[Countdown]) -> str:
    """How long each has left."""
    return joined(*(_left(procedure, countdown) for countdown in countdowns[:MOST_READ_OUT]))


def _left(procedure: Procedure, countdown: Countdown) -> str:
    remaining = exact_duration(countdown.remaining_s)
    if countdown.purpose is Purpose.ASKED_FOR:
        return sentence("timers.own_left", duration=remaining)
    step = procedure.step(countdown.step).title
    if countdown.purpose is Purpose.STEP:
        return sentence("timers.step_left", step=step, duration=remaining)
    if countdown.remaining_s:
        return sentence("timers.deadline_near", step=step, duration=remaining)
    return sentence("timers.deadline_passed", step=step)
