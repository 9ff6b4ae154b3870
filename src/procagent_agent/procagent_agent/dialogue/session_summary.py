"""The short summary of the session that the models are given, for routing and for answering."""

from dataclasses import dataclass

from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence

from . import state_answers
from .position import current, upcoming
from .session_context import Role, SessionContext
from .task_progress import TaskProgress

ERRORS_SHOWN = 2
TURNS_SHOWN = 2
LINE_CHARACTERS = 200
SAID = {Role.PERSON: "prompt_lines.person_said", Role.ASSISTANT: "prompt_lines.assistant_said"}


@dataclass(frozen=True)
class SessionSummary:
    """A bounded snapshot of the Session Context, which a worker can read while the session goes on."""

    progress: TaskProgress
    focus: Step | None  # the step in hand, or else the next
    situation: str  # one line
    history: str  # the last errors and turns

    @classmethod
    def of(cls, context: SessionContext) -> "SessionSummary":
        progress = context.progress
        checked = context.state.checking and context.procedure.step(context.state.checking.step)
        focus = next((step for step in (progress.in_hand, checked, *progress.next_steps) if step), None)
        situation = sentence("prompt_lines.paused") if context.state.paused else current(progress) or upcoming(progress)
        # The last turn is the question itself.
        turns = [sentence(SAID[role], text=text) for role, text in list(context.turns)[-TURNS_SHOWN - 1 : -1]]
        errors = [state_answers.mistake(context, error) for error in context.state.mistakes[-ERRORS_SHOWN:]]
        history = "\n".join(line[:LINE_CHARACTERS] for line in (*errors, *turns))
        return cls(progress, focus, situation[:LINE_CHARACTERS], history)

    @property
    def scene(self) -> str:
        """What the vision model is told of the task."""
        task = sentence("prompt_lines.scene", task=self.progress.procedure.name)
        return f"{task} {sentence('prompt_lines.scene_step', step=self.focus.title)}" if self.focus else task
