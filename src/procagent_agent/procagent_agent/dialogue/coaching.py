"""The three levels of coaching, and what is said of an event at each."""

from procagent_agent.routing.intents import Intent
from procagent_agent.wording.phrases import joined, numbered, with_how
from procagent_fsm.model.events import Checking, Event, Kind
from procagent_fsm.model.procedure import Coaching
from procagent_runtime.language import sentence

from . import announcements, briefings, values
from .position import upcoming
from .task_progress import TaskProgress

LEVEL_OF: dict[Intent, Coaching] = {Intent.COACH: "each_step", Intent.BRIEF: "on_request", Intent.SILENT: "silent"}
# Even in silence, it says what would otherwise hold the work up unexplained, and what the person has asked to be told.
NEVER_SILENT = (Kind.ACKNOWLEDGE, Kind.REWORK, Kind.FINISH, Kind.TIMER_UP, Kind.ENDED)
INSTRUCTIONS = (Kind.STEP_DONE, Kind.STEP_AHEAD, Kind.TIMER_STARTED, Kind.VALUE_TAKEN, Kind.DEADLINE_STARTED)


def confirmation(level: Coaching) -> str:
    if level == "each_step":
        return sentence("coaching.each_step")
    return sentence("coaching.silent") if level == "silent" else sentence("coaching.on_request")


def is_said(event: Event, level: Coaching | None) -> bool:
    """Whether an event is spoken of, if it is not the result of the person's own request."""
    if level == "silent":
        return event.kind in NEVER_SILENT
    return level != "on_request" or event.kind not in INSTRUCTIONS


def unsaid_warnings(progress: TaskProgress, event: Event, level: Coaching | None) -> str:
    """The warnings within an announcement that is left out. Only silence leaves those out too."""
    has_them = event.kind in (Kind.STEP_AHEAD, Kind.TIMER_STARTED) and event.step and level != "silent"
    return briefings.warnings(progress.procedure.step(event.step)) if has_them else ""


def step_entered(progress: TaskProgress, checking: Checking, level: Coaching | None, is_asked_for: bool) -> str:
    """The instruction for a step that has evidence of its own: whole, its bare name, or its warnings alone."""
    if level in (None, "each_step"):
        return announcements.step_entered(progress, checking)
    step, row = progress.procedure.step(checking.step), progress.state.of(checking.step)
    assert step.evidence is not None
    warnings = briefings.warnings(step) if row.begun <= 1 else ""
    if not is_asked_for or step.is_background_timer:
        return "" if level == "silent" else warnings
    name = sentence("announcements.step_entered", step=numbered(step, row.begun))
    return joined(warnings, name, values.request(step.evidence) if row.begun == 1 else "", checking.problem)


def next_watched(progress: TaskProgress, event: Event) -> str:
    """At the level of each step, what comes after a step that the camera has seen done. How, the first time only."""
    steps, done = progress.next_steps, progress.procedure.step(event.step)
    if progress.state.checking or not any(step.is_watched for step in steps):
        return ""
    how = steps[0].knowledge.how if len(steps) == 1 and not progress.count(steps[0]) else ""
    if how:
        return with_how(upcoming(progress), steps[0])
    return "" if done.minor else upcoming(progress)
