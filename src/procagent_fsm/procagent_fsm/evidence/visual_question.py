"""A question to the vision model as evidence: `ask` in a task, `current_view` in a guide."""

from functools import partial

from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis
from procagent_fsm.model.evidence_spec import LONGEST_QUESTION, EvidenceSpec, View
from procagent_fsm.model.observations import Look, VisualAnswer
from procagent_runtime.language import sentence

from .answer_forms import choices_in, slots_in
from .kind import EvidenceKind, resolved
from .visit import Visit


class VisualQuestionEvidence(EvidenceKind):
    """The question is asked again and again, until enough answers in a row match the step's pattern."""

    basis = Basis.VERIFIED
    is_interruptible = True

    def handles(self, evidence: EvidenceSpec) -> bool:
        return isinstance(evidence.trigger, View) and evidence.value is None

    def enter(self, visit: Visit, run_state: RunState) -> None:
        follows_itself = run_state.history.hypothesis.path[-1:] == visit.repetition[:1]
        visit.armed = visit.evidence.waits or not follows_itself
        if not _question(visit, run_state):
            visit.problem = sentence("run_notices.unknown_question")

    def poll(self, visit: Visit, run_state: RunState, clock_s: float) -> Look | None:
        if run_state.is_paused() or not (question := _question(visit, run_state)):
            return None
        choices = choices_in(question, partial(self.accepts, visit.evidence))
        return Look(visit.number, question, choices, () if choices else slots_in(question))


def is_of_new_frame(answer: VisualAnswer, visit: Visit) -> bool:
    """Whether an answer is about a later frame than the last. One frame must not count twice in a streak."""
    return visit.frame is None or answer.track != visit.frame[0] or answer.t_s > visit.frame[1]


def _question(visit: Visit, run_state: RunState) -> str:
    """Empty if it comes from a state field that holds no usable question."""
    assert isinstance(visit.evidence.trigger, View)
    question = resolved(visit.evidence.trigger.question, run_state)
    return question.strip() if isinstance(question, str) and len(question) <= LONGEST_QUESTION else ""
