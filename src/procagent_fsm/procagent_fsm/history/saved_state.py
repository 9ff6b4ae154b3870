"""The form in which a journal holds a `RunState`."""

from dataclasses import dataclass, field

from procagent_fsm.model.events import Kind

from .attempts import Attempts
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
    attempts: Attempts = ()
    clock_s: float = field(default=0.0, compare=False)
    started_s: float = field(default=0.0, compare=False)
    doubted: tuple[int, ...] = ()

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
            attempts=history.attempts,
            clock_s=run_state.clock(),
            started_s=history.started_s,
            doubted=tuple(sorted(run_state.mistakes.doubted)),
        )

    def restore(self, run_state: RunState, away_s: float) -> None:
        """Fill a new `RunState`, and emit no events. `paused` is for the run's life cycle to take up."""
        run_state.clock.set(self.clock_s + away_s)
        run_state.history.restore(self.history, self.attempts, self.now_s, self.revision)
        run_state.history.started_s, run_state.mistakes.doubted = self.started_s, set(self.doubted)
        run_state.phases.follow(silently=True)
        run_state.questions.open, run_state.questions.last_id = self.alarm, self.questions
        run_state.mistakes.restore(self.mistakes)
