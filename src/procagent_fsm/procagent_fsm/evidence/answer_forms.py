"""The form of answer that a visual question asks for, so that a small model can be held to it."""

import re

from procagent_fsm.model.evidence_spec import EvidenceSpec

OPTION = r"""["'`]?\w+(?: (?!or\b)\w+)?["'`]?"""
LISTED = re.compile(
    r"\b(?:answer|reply|respond|output|return|say)(?: (?:with|only|exactly|just|either|one of|one word))*:? "
    rf"({OPTION}(?:(?:,? or |, | ?/ ?){OPTION})+)(?: only)? *(?:[.;!)]|$)",
    re.IGNORECASE,
)
SLOT = r"[A-Z_]{2,}(?: [A-Z_]{2,})*"
TEMPLATE = re.compile(rf"\b{SLOT}(?: \| {SLOT})+\b")


def choices_in(question: str, evidence: EvidenceSpec) -> tuple[str, ...]:
    """From "Answer only YES or NO". They count only if the step takes some and turns others down."""
    for match in LISTED.finditer(question):
        words = re.split(r",? or |, | ?/ ?", re.sub(r" only$", "", match[1]), flags=re.IGNORECASE)
        options = tuple(word.strip("\"'`") for word in words)
        if len(set(map(evidence.accepts, options))) == 2:
            return options
    return ()


def slots_in(question: str) -> tuple[str, ...]:
    """From "Answer as NAME | NUMBER UNIT"."""
    match = TEMPLATE.search(question)
    return tuple(dict.fromkeys(match[0].split(" | "))) if match else ()
