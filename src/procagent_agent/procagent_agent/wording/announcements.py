"""What the agent says of its own accord. Code writes these, so they cannot contradict the task model."""

from procagent_agent.dialogue.allowed_steps import AllowedSteps
from procagent_fsm.model.events import Checking, Event, Kind, State
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.text import listed

from .phrases import exactly, major, numbered, ordinal, position, repetitions, some, upcoming
from .words import words_in

COMMAND_HELP = {
    "next": "Next tells me that this step is done.",
    "skip": "Skip leaves a step out, and the report says so.",
    "undo": "Undo takes back the last step, skip, restart or correction.",
    "paus": "Pause stops me watching and keeps your place.",
    "resum": "Resume goes on after a pause.",
    "restart": "Restart clears your progress.",
    "stop": "Stop ends the run for good.",
    "repeat": "Repeat says my last words again.",
}
RECOVERED = "I was interrupted, and have picked up where we were."
RUN_OVER = "I was interrupted."
RUN_LOST = "I was interrupted, and could not pick up where we were."
FLOODED = "That is too much at once, so I have missed some."
MODEL_LOST = "My language model is not answering. I can still follow you, and tell you where you are."
MODEL_BACK = "My language model is back."
VERIFIER_LOST = "My vision model is not answering, so I cannot check what I see. I will keep trying."
VERIFIER_BACK = "My vision model is back."
UNFAMILIAR = "This does not look like the place that I was taught in, so I will ask you instead of counting."
SAVED = "Your progress is being saved again."
GENERAL_HELP = (
    "Ask me about the steps, or about what I can see. You can say next, skip, undo, pause, resume, repeat, "
    "restart or stop. If my count is off, say: that's wrong."
)


def unsaved(cause: str) -> str:
    return cause and f"I cannot save your progress: {cause}. I will go on following you."


def where_we_were(position: str, state: State) -> str:
    return f"{position} " + ("It is paused: say resume." if state.paused else "Say restart to begin again.")


def opening(allowed_steps: AllowedSteps) -> str:
    first = "" if allowed_steps.state.checking else some([step.title for step in allowed_steps.next_steps], "or")
    return f"{allowed_steps.procedure.name}: I am watching." + (f" First, {first}." if first else "")


def help_on(question: str, general: str = GENERAL_HELP) -> str:
    said = words_in(question)
    return (
        " ".join(text for name, text in COMMAND_HELP.items() if any(word.startswith(name) for word in said)) or general
    )


def entering(step: Step, number: int, checking: Checking) -> str:
    assert step.evidence is not None
    said = [step.evidence.enter]
    if not step.evidence.enter:
        said = [f"Now {numbered(step, number)}.", step.knowledge.how]
        if timer := checking.timer:
            said.append(f"I have set a timer for {exactly(timer.elapsed_s + timer.remaining_s)}.")
        said.append("Say next when you have." * (step.evidence.trigger is None))
    return " ".join(filter(None, (*said, checking.problem)))


def proven(allowed_steps: AllowedSteps, step: Step, checking: Checking) -> str:
    assert step.evidence is not None
    if step.evidence.complete:
        return step.evidence.complete
    said = "The time is up." if checking.timer else f"The step to {step.title} is done."
    if step.evidence.waits:
        return f"{said} Say next."
    # A step with evidence of its own is announced when it is entered.
    return (
        f"{said} {upcoming(allowed_steps)}" if any(not other.evidence for other in allowed_steps.next_steps) else said
    )


def question(allowed_steps: AllowedSteps, event: Event) -> str:
    if event.kind is Kind.CHECK_IN:
        return f"I have seen no change for a while. {position(allowed_steps)} Is that still right?"
    step = allowed_steps.procedure.step(event.step)
    if event.kind is Kind.CONFIRM:
        return f"I cannot see this step: {numbered(step, event.number)}. Have you done it?"
    if event.kind is Kind.REVIEW:
        return f"Did you start to {step.title}" + (
            f" for the {ordinal(event.number)} time?" if event.number > 1 else " yet?"
        )
    started = f"It looks like you have started to {step.title}"
    if event.missing:
        return f"{started}, but {_unseen(allowed_steps, event.missing)}. Is that right?"
    if event.number > step.most:
        return f"{started} once too often. Is that right?"
    return f"{started}, but it is too late for that step. Is that right?"


def unseen_step(step: Step, number: int) -> str:
    return f"I have not seen you {step.title}{f' for the {ordinal(number)} time' * (number > 1)}. Have you done it?"


def remark(allowed_steps: AllowedSteps, event: Event) -> str:
    """Empty for the events that pass in silence."""
    procedure = allowed_steps.procedure
    match event.kind:
        case Kind.MISTAKE:
            return _recovery(procedure.step(event.step), [procedure.step(step) for step in event.missing])
        case Kind.NOTED:
            return event.text
        case Kind.UNFAMILIAR:
            return UNFAMILIAR
        case Kind.DISMISSED:
            return "My mistake. Carry on."
        case Kind.PUT_RIGHT if event.step in event.state.allowed:
            return f"That is put right. Now you can {procedure.step(event.step).title}."
        case Kind.PUT_RIGHT:
            return "That is put right."
        case Kind.CORRECTED:
            return f"Thank you. {position(allowed_steps)}"
        case Kind.STEP_SKIPPED:
            return f"I have skipped the step to {procedure.step(event.step).title}. {position(allowed_steps)}"
        case Kind.RESTARTED:
            return f"Starting again. {position(allowed_steps)}"
        case Kind.UNDONE if event.question_id:
            return "I have forgotten your answer."
        case Kind.UNDONE:
            return f"Undone. {position(allowed_steps)}"
        case Kind.PAUSED:
            return "Paused. Say resume when you are ready."
        case Kind.RESUMED:
            return f"I am watching again. {position(allowed_steps)}"
        case Kind.ENDED if event.missing:
            return f"{procedure.name}: the run is over, but {_unseen(allowed_steps, event.missing)}."
        case Kind.ENDED:
            return f"{procedure.name}: all done."
    return ""


def _recovery(step: Step, lacking: list[Step]) -> str:
    if not lacking:
        return step.knowledge.recovery or "I have noted that. Check your work before you go on."
    advice = step.knowledge.recovery or f"Wait before you {step.title}."
    return f"{advice} You still need to {repetitions(lacking)}. {major(lacking)[0].knowledge.how}".strip()


def _unseen(allowed_steps: AllowedSteps, missing: tuple[str, ...]) -> str:
    steps, state = major([allowed_steps.procedure.step(step) for step in missing]), allowed_steps.state
    never = [step.title for step in steps if not state.of(step.id).begun]
    partly = [f"{s.title} {n} of {s.count} times" for s in steps if (n := state.of(s.id).begun)]
    clauses = [f"I have only seen you {some(partly, 'and')}"] if partly else []
    return listed(clauses + ([f"I have not seen you {some(never, 'or')}"] if never else []))
