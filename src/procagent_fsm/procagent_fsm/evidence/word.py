"""The person's word as evidence: `word: true` in a task."""

from procagent_fsm.model.events import Basis
from procagent_fsm.model.evidence_spec import EvidenceSpec

from .kind import EvidenceKind


class WordEvidence(EvidenceKind):
    """Nothing is observed. The step is done when the person says so."""

    basis = Basis.TOLD
    completes_on_next = True

    def handles(self, evidence: EvidenceSpec) -> bool:
        return evidence.is_word
