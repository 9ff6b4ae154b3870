"""Answers to questions about progress, from the run's state alone and with no model.

None is a bare yes or no: each states its fact whole, so it is true even if the question was misunderstood.
"""

from procagent_agent.routing.intents import Intent
from procagent_agent.wording import phrases
from procagent_agent.wording.mentions import likeness, mentioned, step_number, telling_stems
from procagent_agent.wording.phrases import joined, repetitions, with_how
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Mistake
from procagent_fsm.model.procedure import Step
from procagent_fsm.model.rules import Progress, plan
from procagent_runtime.language import sentence, word_pattern

from . import timers, values
from .position import current, position, upcoming
from .session_context import SessionContext
from .task_progress import TaskProgress

ERRORS_TOLD = 3
OUTLINE_STEPS = 12


def answer(intent: Intent, question: str, context: SessionContext) -> str:
    """The answer to a question with this intent. Any intent that has no answer of its own gets the status."""
    progress, text = context.progress, plain(question)
    steps = mentioned(question, context.procedure)[:2]
    place = None if word_pattern("requests.neighbouring_step").search(text) else step_number(text)
    if place and intent in (Intent.CURRENT, Intent.ORDER, Intent.UPCOMING):
        return _step_by_number(progress, place, steps)
    if not steps and intent in (Intent.LEFT, Intent.DONE) and word_pattern("requests.how_many").search(text):
        steps = [step for step in phrases.major(progress.remaining)[:1] if step.count > 1]
    match intent:
        case Intent.UPCOMING if steps and word_pattern("requests.neighbouring_step").search(text):
            return _place_of(progress, steps[0])
        case Intent.UPCOMING:
            return position(progress)
        case Intent.CURRENT if steps and steps[0] != progress.in_hand:
            return f"{permission(progress, steps[0])} {steps[0].knowledge.how}".strip()
        case Intent.CURRENT:
            return instruction(progress)
        case Intent.ALLOWED if steps:
            return permission(progress, steps[0])
        case Intent.ALLOWED:
            return _permission_for_the_likeliest(context, text)
        case Intent.ORDER:
            return _order_of(progress, steps) if steps else _outline(progress)
        case Intent.LEFT:
            return " ".join(_left_of(progress, step) for step in steps) or _left(progress)
        case Intent.DONE if not steps and word_pattern("requests.last_step").search(text):
            return _last_done(context)
        case Intent.DONE:
            return " ".join(_done_of(progress, step) for step in steps) or _done(progress)
        case Intent.TIME if context.elapsed_s is not None and word_pattern("requests.time_spent").search(text):
            return sentence("progress.time_spent", duration=phrases.rough_duration(context.elapsed_s))
        case Intent.TIME if context.countdowns and not word_pattern("requests.whole_task").search(text):
            return timers.read_out(context.procedure, context.countdowns)
        case Intent.TIME if (checking := context.state.checking) and checking.timer and not checking.complete:
            return phrases.timer(checking.timer)
        case Intent.TIME if word_pattern("requests.time_left").search(text):
            return _time(context, [])
        case Intent.TIME if not steps and word_pattern("requests.this_step").search(text):
            return _time(context, [progress.in_hand] if progress.in_hand else progress.next_steps[:1])
        case Intent.TIME:
            return _time(context, steps)
        case Intent.ERRORS:
            return _errors(context)
    paused = sentence("progress.paused") if progress.state.paused else ""
    return joined(paused, _tally(progress), position(progress))


def instruction(progress: TaskProgress) -> str:
    """The step to get on with, and how."""
    step = progress.in_hand or (progress.next_steps[0] if len(progress.next_steps) == 1 else None)
    due = current(progress) or upcoming(progress)
    if step is None:
        return due
    return joined(with_how(due, step), values.request(step.evidence) if step.evidence else "")


def permission(progress: TaskProgress, step: Step) -> str:
    """Whether a step may be done now, or what must come first."""
    lacking, doing = progress.lacking(step), progress.in_hand
    if step == doing and (progress.count(step) < step.count or not lacking):
        return position(progress)
    if progress.is_waived(step) and not progress.count(step):
        return sentence("progress.not_needed", step=step.title)
    if lacking is None:
        return sentence("progress.too_late", steps=step.title)
    if lacking and doing and doing != step:
        return sentence("progress.not_yet_and_in_hand", step=step.title, steps=repetitions(lacking))
    if lacking:
        return sentence("progress.not_yet", step=step.title, steps=repetitions(lacking))
    if progress.count(step) >= step.count:
        return _done_of(progress, step)
    if doing:
        return sentence("progress.allowed_after_this", step=step.title)
    return sentence("progress.allowed_now", step=step.title)


def mistake(context: SessionContext, error: Mistake) -> str:
    """One entry of the error log, in words."""
    step, lacked = context.procedure.step(error.step), [context.procedure.step(name) for name in error.missing]
    if not lacked:
        return sentence("progress.out_of_turn", step=step.title)
    status = sentence("progress.put_right") if error.put_right else sentence("progress.not_put_right")
    return joined(sentence("progress.too_early", step=step.title, steps=repetitions(lacked)), status)


def _permission_for_the_likeliest(context: SessionContext, text: str) -> str:
    """The answer to "can I?" when it names no step outright."""
    progress, stems = context.progress, telling_stems(text)
    step = max(phrases.major(progress.ahead), key=lambda one: likeness(stems, one), default=None)
    said = permission(progress, step) if step and likeness(stems, step) else position(progress)
    return joined(said, timers.read_out(context.procedure, [one for one in context.countdowns if one.step]))


def _step_by_number(progress: TaskProgress, place: int, steps: list[Step]) -> str:
    listed = [step for step in progress.procedure.steps if not step.is_removal]
    if place > len(listed):
        return sentence("progress.no_such_step", count=len(listed))
    return with_how(sentence("progress.step_by_number", number=place, step=steps[0].title), steps[0])


def _tally(progress: TaskProgress) -> str:
    done = sum(min(row.done, row.required) for row in progress.state.steps)
    return sentence("progress.tally", done=done, count=_required(progress))


def _required(progress: TaskProgress) -> int:
    return sum(row.required for row in progress.state.steps)


def _left(progress: TaskProgress) -> str:
    count, ahead = len(progress.remaining), progress.ahead
    if not count:
        return sentence("progress.none_left")
    if count == len(ahead):
        amount = sentence("progress.one_left") if count == 1 else sentence("progress.many_left", count=count)
        return joined(amount, sentence("progress.still_needed", steps=repetitions(ahead)))
    if not ahead:
        return sentence("progress.only_this_left")
    amount = sentence("progress.many_left_with_this", count=count)
    return joined(amount, sentence("progress.needed_after_this", steps=repetitions(ahead)))


def _left_of(progress: TaskProgress, step: Step) -> str:
    ahead = [other for other in progress.ahead if other == step]
    if step == progress.in_hand:
        rest = sentence("progress.needed_after_this", steps=repetitions(ahead)) if ahead else upcoming(progress)
        return joined(current(progress), rest)
    return sentence("progress.still_needed", steps=repetitions(ahead)) if ahead else _done_of(progress, step)


def _done(progress: TaskProgress) -> str:
    done = [progress.procedure.step(row.id) for row in progress.state.steps for _ in range(row.done)]
    if not done:
        return joined(sentence("progress.none_done"), current(progress))
    return joined(sentence("progress.done_so_far", steps=repetitions(done, False, OUTLINE_STEPS)), current(progress))


def _done_of(progress: TaskProgress, step: Step) -> str:
    row, said = progress.state.of(step.id), []
    if row.done > step.count:
        said.append(sentence("progress.done_times", step=step.title, times=phrases.times(row.done)))
    elif step.count > 1:
        said.append(sentence("progress.done_of_count", step=step.title, done=row.done, count=step.count))
    elif step != progress.in_hand:
        said.append(sentence("progress.done" if row.done else "progress.not_done", step=step.title))
    if row.left_out and step.count > 1:
        said.append(sentence("progress.skipped_times", times=phrases.times(row.left_out)))
    elif row.left_out:
        said.append(sentence("progress.skipped"))
    if step == progress.in_hand:
        said.append(current(progress))
    return joined(*said)


def _last_done(context: SessionContext) -> str:
    doing = max((repetition for repetition in context.begun if repetition[0] == context.state.in_hand), default=None)
    finished = [repetition for repetition in context.begun if repetition != doing]
    if not finished:
        return _done(context.progress)
    step, number = finished[-1]
    return sentence("progress.last_done", step=phrases.numbered(context.procedure.step(step), number))


def _whole_plan(progress: TaskProgress) -> list[Step]:
    procedure = progress.procedure
    return [procedure.steps[i] for i in plan(procedure, Progress.start(procedure).counts)]


def _outline(progress: TaskProgress) -> str:
    if not (whole := _whole_plan(progress)):
        return joined(sentence("progress.all_optional"), position(progress))
    return sentence("progress.outline", count=_required(progress), steps=repetitions(whole, False, OUTLINE_STEPS))


def _order_of(progress: TaskProgress, steps: list[Step]) -> str:
    """Which of two steps comes first. For one step, or two in no fixed order, the place of the first."""
    if len(steps) == 2:
        for earlier, later in (steps, steps[::-1]):
            if progress.comes_before(earlier, later):
                return sentence("progress.comes_before", earlier=earlier.title, later=later.title)
    return _place_of(progress, steps[0])


def _place_of(progress: TaskProgress, step: Step) -> str:
    """Which steps a step comes between, and how often it is needed."""
    others, place = phrases.major(_whole_plan(progress)), []
    if earlier := [other for other in others if progress.comes_before(other, step)]:
        place.append(sentence("progress.after_step", step=earlier[-1].title))
    if later := [other for other in others if progress.comes_before(step, other)]:
        place.append(sentence("progress.before_step", step=later[0].title))
    if step.optional:
        need = sentence("progress.is_optional")
    elif step.recurring:
        need = sentence("progress.is_needed_at_least", times=phrases.times(step.count))
    else:
        need = sentence("progress.is_needed", times=phrases.times(step.count))
    if place:
        return sentence("progress.place_and_need", step=step.title, place=phrases.all_of(place), need=need)
    return sentence("progress.need_only", step=step.title, need=need)


def _time(context: SessionContext, steps: list[Step]) -> str:
    """How long these steps take, or all that remain if none is given."""
    progress, usual_s = context.progress, context.usual_s
    if not all(usual_s.get(step.id) for step in steps or progress.remaining):
        return joined(sentence("progress.duration_unknown"), _left(progress))
    if steps:
        return " ".join(
            sentence("progress.step_duration", step=step.title, duration=phrases.rough_duration(usual_s[step.id]))
            for step in steps
        )
    if not progress.remaining:
        return sentence("progress.none_left")
    # The step in hand is taken to be half done.
    seconds = sum(usual_s[step.id] for step in (*progress.ahead, *progress.remaining)) / 2
    return sentence("progress.rest_duration", duration=phrases.rough_duration(seconds))


def _errors(context: SessionContext) -> str:
    progress, errors = context.progress, context.state.mistakes
    said = [mistake(context, error) for error in errors[-ERRORS_TOLD:]] or [sentence("progress.no_mistakes")]
    if len(errors) > ERRORS_TOLD:
        said.insert(0, sentence("progress.many_mistakes", count=len(errors), told=ERRORS_TOLD))
    if progress.owed:
        said.append(sentence("progress.owed", steps=repetitions(progress.owed)))
    if left_out := [context.procedure.step(row.id) for row in progress.state.steps if row.left_out]:
        said.append(sentence("progress.left_out", steps=phrases.any_of([s.title for s in phrases.major(left_out)])))
    return " ".join(said)
