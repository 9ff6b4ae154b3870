"""A value or a tool's signal as evidence: `number`, `choice`, `serial` and `topic` in a task."""

from procagent_fsm.model.events import Basis
from procagent_fsm.model.evidence_spec import EvidenceSpec

from .kind import EvidenceKind


class ValueEvidence(EvidenceKind):
    """Nothing is polled. The value comes from the person or through signal.py, and engine/values.py judges it."""

    basis = Basis.TOLD

    def handles(self, evidence: EvidenceSpec) -> bool:
        return evidence.trigger is None and not evidence.is_word
