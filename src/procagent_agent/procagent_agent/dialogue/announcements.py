"""What the agent says of its own accord as a run goes on. Code chooses it, so it cannot contradict the task model."""

from procagent_agent.wording.phrases import all_of, any_of, exact_duration, joined, numbered, ordinal, with_how
from procagent_fsm.model.events import Basis, Checking, Event, Kind
from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence

from . import alarms, briefings, endings, timers, values
from .position import position, upcoming
from .task_progress import TaskProgress


def opening(progress: TaskProgress) -> str:
    """The first words of a run."""
    key = "announcements.opening" if progress.procedure.needs_camera else "announcements.opening_by_word"
    greeting = sentence(key, task=progress.procedure.name)
    if progress.state.checking or all(step.evidence for step in progress.next_steps):
        return greeting
    first = any_of([step.title for step in progress.next_steps])
    return joined(greeting, sentence("announcements.first_step", steps=first))


def step_entered(progress: TaskProgress, checking: Checking) -> str:
    """The instruction for a step that has evidence of its own. Empty for a timer whose start has just been said."""
    step, row = progress.procedure.step(checking.step), progress.state.of(checking.step)
    assert step.evidence is not None
    if step.evidence.enter:
        return joined(step.evidence.enter, checking.problem)
    if checking.timer and step.is_background_timer:
        duration = exact_duration(checking.timer.remaining_s)
        return sentence("timers.step_left", step=step.title, duration=duration) if checking.timer.elapsed_s else ""
    is_free = step.optional and not row.required
    lead = "announcements.optional_step" if is_free else "announcements.step_entered"
    said = [briefings.warnings(step), sentence(lead, step=numbered(step, row.begun))]
    if row.begun == 1 or not step.needs_proof:  # a row of bolts needs no more than its count
        said[1:] = [
            with_how(said[1], step),
            briefings.needs(step) if row.begun == 1 else "",
            values.request(step.evidence),
        ]
    if timer := checking.timer:
        said.append(sentence("announcements.timer_set", duration=exact_duration(timer.elapsed_s + timer.remaining_s)))
    if step.evidence.is_word:
        said.append(sentence("announcements.say_next_or_skip" if is_free else "announcements.say_next_when_done"))
    elif is_free:
        said.append(sentence("announcements.or_skip"))
    if step.alternatives and row.begun == 1:
        others = [progress.procedure.steps[i].title for i in step.alternatives]
        said.append(sentence("announcements.or_instead", steps=any_of(others)))
    return joined(*said, checking.problem)


def step_complete(progress: TaskProgress, step: Step, checking: Checking) -> str:
    """The news that a step's evidence is complete."""
    assert step.evidence is not None
    if step.evidence.complete:
        return step.evidence.complete
    said = (
        sentence("announcements.time_up")
        if checking.timer
        else sentence("announcements.step_done", step=numbered(step, progress.state.of(step.id).begun))
    )
    if step.evidence.value:
        said = ""  # its value has just been said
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
    if event.kind is Kind.FINISH:
        return sentence("questions.finish")
    step = progress.procedure.step(event.step)
    if event.kind is Kind.ACKNOWLEDGE:
        return briefings.question(step)
    if event.kind is Kind.REWORK:
        return sentence("rework.question", step=step.title)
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
    if event.kind in timers.KINDS:
        return timers.news(procedure, event)
    match event.kind:
        case Kind.STEP_DONE if event.basis is Basis.TIMED and procedure.step(event.step).is_background_timer:
            return joined(sentence("timers.step_up", step=procedure.step(event.step).title), _watched_next(progress))
        case Kind.STEP_AHEAD:
            return briefings.ahead(procedure.step(event.step))
        case Kind.VALUE_TAKEN:
            return values.taken(procedure.step(event.step), event)
        case Kind.VALUE_REJECTED:
            return values.rejected(procedure.step(event.step), event)
        case Kind.RETRY | Kind.OUT_OF_TRIES:
            return _loop(progress, event)
        case Kind.TAKEN_BACK:
            return _taken_back(progress, event)
        case Kind.STEP_DECLINED:
            return joined(sentence("conversation.acknowledged"), _watched_next(progress))
        case Kind.MISTAKE:
            return alarms.guidance(progress, event)
        case Kind.NOTED | Kind.NO_SIGNAL:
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
            key = "commands.resumed" if procedure.needs_camera else "commands.resumed_by_word"
            return joined(sentence(key), position(progress))
        case Kind.STILL_OPEN:
            return endings.still_open(progress, event)
        case Kind.ENDED:
            return endings.ended(progress, event)
    return ""


def _watched_next(progress: TaskProgress) -> str:
    """What comes next, unless that will be announced when it is entered."""
    is_watched = any(step.is_watched for step in progress.next_steps)
    return upcoming(progress) if is_watched and not progress.in_hand else ""


def _loop(progress: TaskProgress, event: Event) -> str:
    step = progress.procedure.step(event.step)
    assert step.retry is not None
    if event.kind is Kind.RETRY:
        said = sentence("values.retry", number=event.number, tries=step.retry.tries)
        return joined(step.knowledge.recovery, said, _watched_next(progress))
    advice = _watched_next(progress) if step.retry.way_out or step.retry.goes_on else sentence("values.no_way_out")
    return joined(sentence("values.out_of_tries", tries=step.retry.tries), advice)


def _taken_back(progress: TaskProgress, event: Event) -> str:
    procedure = progress.procedure
    step = numbered(procedure.step(event.step), event.number)
    said = sentence("rework.seen" if event.basis is Basis.SEEN else "rework.told", step=step)
    reopened = [procedure.step(name).title for name in event.missing if progress.state.of(name).required]
    return joined(said, sentence("rework.reopened", steps=all_of(reopened)) if reopened else "")
