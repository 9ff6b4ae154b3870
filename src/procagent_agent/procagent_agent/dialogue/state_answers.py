"""Answers from the state alone.

None is a bare yes or no: each states its fact whole, so it is true even if the question was misunderstood.
"""

import re

from procagent_agent.routing.intents import Intent
from procagent_agent.wording import phrases
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Mistake
from procagent_fsm.model.procedure import Step
from procagent_fsm.model.rules import Progress, plan
from procagent_runtime.io.text import listed

from .allowed_steps import AllowedSteps
from .session_context import SessionContext

ERRORS_TOLD = 3
OUTLINE_STEPS = 12


def answer(intent: Intent, question: str, context: SessionContext) -> str:
    allowed_steps, text = context.allowed_steps, plain(question)
    steps = mentioned(question, context.procedure)[:2]
    match intent:
        case Intent.UPCOMING if steps and re.search(r"^(?:what|which)\b[^.,]*\b(?:after|follows|before)\b", text):
            return _order(allowed_steps, steps[:1])
        case Intent.UPCOMING:
            return phrases.position(allowed_steps)
        case Intent.CURRENT if steps and steps[0] != allowed_steps.in_hand:
            return f"{permission(allowed_steps, steps[0])} {steps[0].knowledge.how}".strip()
        case Intent.CURRENT:
            return instruction(allowed_steps)
        case Intent.ALLOWED if steps:
            return permission(allowed_steps, steps[0])
        case Intent.ALLOWED:
            return phrases.position(allowed_steps)
        case Intent.ORDER:
            return _order(allowed_steps, steps)
        case Intent.LEFT:
            return " ".join(_left_of(allowed_steps, step) for step in steps) or _left(allowed_steps)
        case Intent.DONE if re.search(r"\b(?:last|just|previous|before)\b", text) and not steps:
            return _last_done(context)
        case Intent.DONE:
            return " ".join(_done_of(allowed_steps, step) for step in steps) or _done(allowed_steps)
        case Intent.TIME if (checking := context.state.checking) and checking.timer and not checking.complete:
            return phrases.timer(checking.timer)
        case Intent.TIME:
            this = [step for step in (allowed_steps.in_hand, *allowed_steps.next_steps) if step][:1] * (
                "this step" in text
            )
            return _time(context, [] if re.search(r"\b(?:left|remain\w*|longer|more)\b", text) else steps or this)
        case Intent.ERRORS:
            return _errors(context)
    paused = "We are paused. " * allowed_steps.state.paused
    return f"{paused}{_tally(allowed_steps)} {phrases.position(allowed_steps)}"


def instruction(allowed_steps: AllowedSteps) -> str:
    """The step to get on with, and how."""
    step = allowed_steps.in_hand or (allowed_steps.next_steps[0] if len(allowed_steps.next_steps) == 1 else None)
    due = phrases.current(allowed_steps) or phrases.upcoming(allowed_steps)
    return f"{due} {step.knowledge.how if step else ''}".strip()


def permission(allowed_steps: AllowedSteps, step: Step) -> str:
    lacking, doing = allowed_steps.lacking(step), allowed_steps.in_hand
    if step == doing and (allowed_steps.count(step) < step.count or not lacking):
        return phrases.position(allowed_steps)
    if lacking is None:
        return f"It is too late to {step.title}."
    if lacking:
        first = "finish this step, then " * (doing is not None and doing != step)
        return f"Before you {step.title}, you still need to {first}{phrases.repetitions(lacking)}."
    if allowed_steps.count(step) >= step.count:
        return _done_of(allowed_steps, step)
    return f"Once you have finished this step, you can {step.title}." if doing else f"You can {step.title} now."


def _tally(allowed_steps: AllowedSteps) -> str:
    rows = allowed_steps.state.steps
    return f"You have done {sum(min(r.done, r.required) for r in rows)} of {sum(r.required for r in rows)} steps."


def _left(allowed_steps: AllowedSteps) -> str:
    count = len(allowed_steps.remaining)
    if not count:
        return "No step is left."
    amount = "1 step is left" if count == 1 else f"{count} steps are left"
    if count > len(allowed_steps.ahead):
        rest = f" After it, you need to {phrases.repetitions(allowed_steps.ahead)}." if allowed_steps.ahead else ""
        return f"{amount}, counting this one.{rest}"
    return f"{amount}. You still need to {phrases.repetitions(allowed_steps.ahead)}."


def _left_of(allowed_steps: AllowedSteps, step: Step) -> str:
    ahead = [other for other in allowed_steps.ahead if other == step]
    if step == allowed_steps.in_hand:
        rest = f"After it, you need to {phrases.repetitions(ahead)}." if ahead else phrases.upcoming(allowed_steps)
        return f"{phrases.current(allowed_steps)} {rest}"
    return f"You still need to {phrases.repetitions(ahead)}." if ahead else _done_of(allowed_steps, step)


def _done(allowed_steps: AllowedSteps) -> str:
    done = [allowed_steps.procedure.step(row.id) for row in allowed_steps.state.steps for _ in range(row.done)]
    so_far = f"Done so far: {phrases.repetitions(done, False, OUTLINE_STEPS)}." if done else "No step is finished yet."
    return f"{so_far} {phrases.current(allowed_steps)}".strip()


def _done_of(allowed_steps: AllowedSteps, step: Step) -> str:
    row, name = allowed_steps.state.of(step.id), f"The step to {step.title}"
    if row.done > step.count:
        said = [f"{name} is done {phrases.times(row.done)}."]
    elif step.count > 1:
        said = [f"{name} is done {row.done} of {step.count} times."]
    else:
        said = [] if step == allowed_steps.in_hand else [f"{name} is {'done' if row.done else 'not done'}."]
    if row.left_out:
        said.append("You chose to skip it" + (f" {phrases.times(row.left_out)}." if step.count > 1 else "."))
    return " ".join([*said, phrases.current(allowed_steps) * (step == allowed_steps.in_hand)]).strip()


def _last_done(context: SessionContext) -> str:
    doing = max((repetition for repetition in context.begun if repetition[0] == context.state.in_hand), default=None)
    finished = [repetition for repetition in context.begun if repetition != doing]
    if not finished:
        return _done(context.allowed_steps)
    step, number = finished[-1]
    return f"The last step that you finished was to {phrases.numbered(context.procedure.step(step), number)}."


def _order(allowed_steps: AllowedSteps, steps: list[Step]) -> str:
    procedure = allowed_steps.procedure
    whole = [procedure.steps[i] for i in plan(procedure, Progress.start(procedure).counts)]
    if not steps and not whole:
        return f"Every step is optional. {phrases.position(allowed_steps)}"
    if not steps:
        outline = phrases.repetitions(whole, False, OUTLINE_STEPS)
        return (
            f"There are {sum(row.required for row in allowed_steps.state.steps)} steps in all. You need to {outline}."
        )
    for earlier, later in (steps, steps[::-1]) if len(steps) == 2 else ():
        if allowed_steps.comes_before(earlier, later):
            return f"The step to {earlier.title} comes before the step to {later.title}."
    step, others = steps[0], phrases.major(whole)
    before = [f"after the step to {other.title}" for other in others if allowed_steps.comes_before(other, step)][-1:]
    after = [f"before the step to {other.title}" for other in others if allowed_steps.comes_before(step, other)][:1]
    facts = [f"comes {listed([*before, *after])}"] * bool(before or after)
    needed = f"at least {phrases.times(step.count)}" if step.recurring else phrases.times(step.count)
    facts.append("is optional" if step.optional else f"is needed {needed}")
    return f"The step to {step.title} {', and '.join(facts)}."


def _time(context: SessionContext, steps: list[Step]) -> str:
    allowed_steps, usual_s = context.allowed_steps, context.usual_s
    if not all(usual_s.get(step.id) for step in steps or allowed_steps.remaining):
        return f"I do not know how long it takes. {_left(allowed_steps)}"
    if steps:
        return " ".join(f"The step to {s.title} usually takes {phrases.duration(usual_s[s.id])}." for s in steps)
    if not allowed_steps.remaining:
        return "No step is left."
    # The step in hand is taken to be half done.
    seconds = sum(usual_s[step.id] for step in (*allowed_steps.ahead, *allowed_steps.remaining)) / 2
    return f"The rest should take {phrases.duration(seconds)}."


def _errors(context: SessionContext) -> str:
    allowed_steps, errors = context.allowed_steps, context.state.mistakes
    said = [mistake(context, error) for error in errors[-ERRORS_TOLD:]] or ["I have no mistake on record."]
    if len(errors) > ERRORS_TOLD:
        said.insert(0, f"There were {len(errors)} mistakes. These are the last {ERRORS_TOLD}.")
    if allowed_steps.owed:
        said.append(f"By my count, you still need to {phrases.repetitions(allowed_steps.owed)}.")
    if left_out := [context.procedure.step(row.id) for row in allowed_steps.state.steps if row.left_out]:
        said.append(f"You chose not to {phrases.some([step.title for step in phrases.major(left_out)], 'or')}.")
    return " ".join(said)


def mistake(context: SessionContext, error: Mistake) -> str:
    step, lacked = context.procedure.step(error.step), [context.procedure.step(name) for name in error.missing]
    if not lacked:
        return f"You started to {step.title} out of turn."
    status = "That has been put right." if error.put_right else "That is not put right yet."
    return f"You started to {step.title} when you still had to {phrases.repetitions(lacked)}. {status}"
