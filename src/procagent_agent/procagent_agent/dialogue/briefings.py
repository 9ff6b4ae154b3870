"""The words for a step's warnings, parts and tools."""

from collections.abc import Sequence

from procagent_agent.wording.phrases import joined
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.text import listed
from procagent_runtime.language import sentence


def warnings(step: Step) -> str:
    """A step's warnings, unless they are put as a question."""
    return "" if step.briefing.acknowledge else all_warnings(step)


def needs(step: Step) -> str:
    """The parts and tools to have ready."""
    return needs_of((*step.briefing.parts, *step.briefing.tools))


def needs_of(things: Sequence[str]) -> str:
    return sentence("briefings.needs", things=listed(things, sentence("phrases.and"))) if things else ""


def ahead(step: Step) -> str:
    """What is said of a watched step before it begins."""
    details = joined(warnings(step), needs(step))
    return joined(sentence("briefings.ahead", step=step.title), details) if details else ""


def question(step: Step) -> str:
    return joined(sentence("briefings.ahead", step=step.title), all_warnings(step), sentence("briefings.understood"))


def all_warnings(step: Step) -> str:
    texts = (text if text[-1] in ".!?" else f"{text}." for text in step.briefing.warnings)
    return joined(*(sentence("briefings.warning", text=text) for text in texts))
