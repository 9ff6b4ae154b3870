"""A number on a display as evidence: `read` in a task.

The vision model only transcribes the display, because small models cannot compare numbers. Code does the rest.
"""

import re

from procagent_fsm.model.evidence_spec import EvidenceSpec
from procagent_fsm.model.quantities import QUANTITY, UNITS, Bounds, Quantity, fold_numbers
from procagent_runtime.language import word_pattern

from .visual_question import VisualQuestionEvidence


class ReadingEvidence(VisualQuestionEvidence):
    """A visual question whose answer is a transcript, which must show a measurement within the step's bounds."""

    def handles(self, evidence: EvidenceSpec) -> bool:
        return evidence.bounds is not None

    def accepts(self, evidence: EvidenceSpec, observation: str) -> bool:
        assert evidence.bounds is not None
        return is_within(evidence.bounds, observation)


def is_within(bounds: Bounds, transcript: str) -> bool:
    """Whether there is a measurement of the bounds' dimension, and none is out of bounds. When in doubt, no."""
    found = _measurements(fold_numbers(transcript))
    if bounds.dimension == "temperature" and any("°" in match[0] and match["unit"] not in UNITS for match in found):
        return False
    amounts = [quantity.amount for quantity in map(Quantity.of, found) if bounds.dimension in ("", quantity.dimension)]
    return bool(amounts) and all(map(bounds.contain, amounts))


def _measurements(text: str) -> list[re.Match[str]]:
    """The quantities in a display's text that are measured, and not settings such as a target temperature."""
    setting, measured = word_pattern("displays.setting"), word_pattern("displays.measured")
    found = list(QUANTITY.finditer(text))
    if not (found and setting.search(text)):
        return found
    # Beside a setting, only a number that is led by its own label is known to be measured.
    starts = [0, *(match.end("number") for match in found)]
    labels = [text[start : match.start()] for start, match in zip(starts, found, strict=False)]
    if not labels[0] or measured.search(text[starts[-1] :]):
        return []  # the labels follow their numbers
    labelled = zip(found, labels, strict=True)
    return [match for match, label in labelled if measured.search(label) and not setting.search(label)]
