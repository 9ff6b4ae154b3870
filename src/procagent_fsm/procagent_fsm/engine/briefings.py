"""What comes before a step begins: its parts, tools and warnings, and the person's acknowledgement."""

from procagent_fsm.evidence.checker import EvidenceChecker
from procagent_fsm.history.attempts import Attempt
from procagent_fsm.history.due_steps import awaits_acknowledgement
from procagent_fsm.history.questions import Question
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.rules import allowed


class Briefings:
    """Announces a watched step as soon as it may come next, and asks until its warnings are acknowledged.

    A step with evidence of its own is not entered until they are, and is announced then.
    """

    def __init__(self, run_state: RunState, checker: EvidenceChecker) -> None:
        self._run_state, self._history, self._questions = run_state, run_state.history, run_state.questions
        self._checker = checker
        self._has_words = any(step.briefing.has_words for step in run_state.procedure.steps)
        self._with_warnings = [i for i, step in enumerate(run_state.procedure.steps) if step.briefing.acknowledge]
        self._announced: set[int] = set()

    def restart(self) -> None:
        self._announced.clear()

    def follow(self) -> None:
        """Say and ask whatever has become due. Call it after any change to the step history."""
        history, questions, steps = self._history, self._questions, self._history.procedure.steps
        if not self._has_words or self._run_state.is_paused():
            return
        ahead = [i for i in allowed(history.procedure, history.progress) if steps[i].is_watched]
        for step in ahead:
            if steps[step].briefing.has_words and step not in self._announced and not history.begun[step]:
                self._announced.add(step)
                self._run_state.events.emit(Kind.STEP_AHEAD, step, 1)
        begun = [i for i in self._with_warnings if history.begun[i]]
        held = [] if self._checker.held is None else [self._checker.held]
        waiting = [step for step in (*begun, *held, *ahead) if awaits_acknowledgement(history, step)]
        if (asked := questions.open_of(Kind.ACKNOWLEDGE)) and asked.step not in waiting:
            questions.close()
        if waiting and not questions.open:
            questions.ask(Kind.ACKNOWLEDGE, waiting[0], 1)

    def answer(self, question: Question, understood: bool) -> None:
        """Record a yes. After a no, `follow` asks again."""
        history = self._history
        if understood and question.step is not None:
            noted = Attempt(question.step, Basis.ACKNOWLEDGED, history.now_s, history.now_s, clock_s=history.clock())
            history.rewrite(history.entries, (*history.attempts, noted))
