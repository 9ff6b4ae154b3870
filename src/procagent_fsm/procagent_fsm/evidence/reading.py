"""A number on a display as evidence: `read` in a task.

The verifier only transcribes the display, because small models cannot compare numbers. Code does the rest.
"""

from procagent_fsm.model.evidence_spec import EvidenceSpec, View
from procagent_fsm.model.values import Bounds, rounded
from procagent_fsm.text.quantities import Quantity, quantities_in, tidied
from procagent_fsm.text.units import converted
from procagent_runtime.language import word_pattern

from .visit import Visit
from .visual_question import VisualQuestionEvidence


class ReadingEvidence(VisualQuestionEvidence):
    """A visual question whose answer is a transcript, which must show a measurement within the step's bounds."""

    def handles(self, evidence: EvidenceSpec) -> bool:
        return isinstance(evidence.trigger, View) and evidence.value is not None

    def accepts(self, evidence: EvidenceSpec, observation: str) -> bool:
        assert isinstance(evidence.value, Bounds)
        amounts = _amounts(evidence, observation)
        return bool(amounts) and all(map(evidence.value.accepts, amounts))

    def value_in(self, visit: Visit, observation: str) -> float | None:
        """The measurement, once it has been within bounds for long enough, or has stood at one value outside them."""
        evidence, amounts = visit.evidence, _amounts(visit.evidence, observation)
        assert isinstance(evidence.value, Bounds)
        visit.count(self.accepts(evidence, observation))
        visit.amounts = [*visit.amounts, *amounts][-evidence.consecutive :] if len(amounts) == 1 else []
        if visit.streak >= evidence.consecutive:
            return amounts[0]
        is_steady = len(visit.amounts) == evidence.consecutive and len(set(visit.amounts)) == 1
        # With one limit and no `number`, the step waits for something such as a kettle to get there.
        is_result = evidence.needs_proof or evidence.value.is_range
        if is_steady and is_result and not evidence.value.accepts(amounts[0]) and amounts[0] not in (0, visit.reported):
            visit.reported = amounts[0]
            return amounts[0]
        return None


def _amounts(evidence: EvidenceSpec, transcript: str) -> list[float]:
    """The measurements of the step's kind, in its unit. When in doubt, none."""
    assert isinstance(evidence.value, Bounds)
    unit = evidence.value.unit
    found = _measurements(tidied(transcript), unit)
    is_temperature = converted(0, "C", unit) is not None
    if any(is_temperature and one.unit.startswith("°") and one.in_unit(unit) is None for one in found):
        return []
    if any(one.is_ambiguous for one in found) and evidence.needs_proof:
        return []
    amounts = (one.in_unit(unit) if unit else one.amount for one in found)
    return [rounded(amount) for amount in amounts if amount is not None]


def _measurements(text: str, unit: str) -> list[Quantity]:
    """The quantities in a display's text that are measured, and not settings such as a target temperature."""
    setting, measured = word_pattern("displays.setting"), word_pattern("displays.measured")
    found = quantities_in(text, unit)
    if not (found and setting.search(text.lower())):
        return found
    # Beside a setting, only a number that is led by its own label is known to be measured.
    starts = [0, *(one.end - len(one.unit) for one in found)]
    labels = [text[start : one.start].lower() for start, one in zip(starts, found, strict=False)]
    if not labels[0] or measured.search(text[starts[-1] :].lower()):
        return []  # the labels follow their numbers
    labelled = zip(found, labels, strict=True)
    return [one for one, label in labelled if measured.search(label) and not setting.search(label)]
