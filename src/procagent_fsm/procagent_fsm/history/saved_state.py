"""The form in which a journal holds a `RunState`."""

from dataclasses import dataclass, field

from procagent_fsm.model.events import Kind

from .mistakes import SavedMistakes
from .questions import Question
from .run_state import RunState
from .step_history import Entries


@dataclass(frozen=True)
class SavedRunState:
    """What outlasts a crash. The fields' names are the journal's keys."""

    now_s: float = field(compare=False)
    revision: int
    history: Entries
    paused: bool
    alarm: Question | None  # any other open question is not worth asking again
    questions: int
    mistakes: SavedMistakes

    @classmethod
    def of(cls, run_state: RunState) -> "SavedRunState":
        history, questions = run_state.history, run_state.questions
        return cls(
            now_s=history.now_s,
            revision=history.revision,
            history=history.entries,
            paused=run_state.is_paused(),
            alarm=questions.open_of(Kind.ALARM),
            questions=questions.last_id,
            mistakes=run_state.mistakes.saved(),
        )

    def restore(self, run_state: RunState) -> None:
        """Fill a new `RunState`, and emit no events. `paused` is for the run's life cycle to take up."""
        run_state.history.restore(self.history, self.now_s, self.revision)
        run_state.phases.follow(run_state.history.progress, silently=True)
        run_state.questions.open, run_state.questions.last_id = self.alarm, self.questions
        run_state.mistakes.restore(self.mistakes)
