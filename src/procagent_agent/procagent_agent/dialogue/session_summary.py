"""The bounded view of the session that routing and answering share."""

from dataclasses import dataclass

from procagent_agent.wording import phrases
from procagent_fsm.model.procedure import Step

from . import state_answers
from .allowed_steps import AllowedSteps
from .session_context import SessionContext

ERRORS_SHOWN = 2
TURNS_SHOWN = 2
LINE_CHARACTERS = 200


@dataclass(frozen=True)
class SessionSummary:
    """A snapshot, so that a worker can read it while the session goes on."""

    allowed_steps: AllowedSteps
    focus: Step | None  # the step in hand, or else the next
    situation: str  # one line
    history: str  # the last errors and turns

    @classmethod
    def of(cls, context: SessionContext) -> "SessionSummary":
        allowed_steps = context.allowed_steps
        checked = context.state.checking and context.procedure.step(context.state.checking.step)
        focus = next((step for step in (allowed_steps.in_hand, checked, *allowed_steps.next_steps) if step), None)
        situation = (
            "Paused." if context.state.paused else phrases.current(allowed_steps) or phrases.upcoming(allowed_steps)
        )
        # The last turn is the question itself.
        turns = [f"{speaker} said: {text}" for speaker, text in list(context.turns)[-TURNS_SHOWN - 1 : -1]]
        errors = [state_answers.mistake(context, error) for error in context.state.mistakes[-ERRORS_SHOWN:]]
        history = "\n".join(line[:LINE_CHARACTERS] for line in (*errors, *turns))
        return cls(allowed_steps, focus, situation[:LINE_CHARACTERS], history)

    @property
    def scene(self) -> str:
        """For the vision model."""
        doing = f" They are about to {self.focus.title}, or are doing so." if self.focus else ""
        return f"A person is working on: {self.allowed_steps.procedure.name}.{doing}"
