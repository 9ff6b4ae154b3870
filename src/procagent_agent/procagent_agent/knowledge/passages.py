"""The passages of a task's steps: each a sentence or two, fit to be read aloud."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from procagent_agent.dialogue import briefings, values
from procagent_agent.wording.phrases import exact_duration, lowered, says_itself
from procagent_agent.wording.words import plain
from procagent_fsm.formats.task import TASK_FILE
from procagent_fsm.model.evidence_spec import Timer
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.values import Bounds
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import sentence, word_pattern

SHORT_TITLE = 5


@dataclass(frozen=True)
class Passage:
    """A piece of a step's knowledge, or of the task's notes."""

    text: str
    step: Step | None = None
    kind: str = ""  # the kind of question that it answers whatever its words, as in retrieval.yaml
    heading: str = ""  # what it stands under
    source: str = ""  # the file and the place in it
    fact: str = ""  # the part of a table's row that it is about, if it is one

    @property
    def is_faint(self) -> bool:
        """Whether it only hints at an answer: a mistake to avoid, or a title of a few words."""
        return self.kind in ("mistakes", "mistake") or (self.kind == "title" and len(self.text.split()) <= SHORT_TITLE)


def statements(text: str) -> list[str]:
    """The sentences of a text. One such as "It spreads the pins" stays with the one before."""
    found, alone = list[str](), list[str]()
    for one in sentences([text]):
        leans_back = found and word_pattern("retrieval.leans_back").search(plain(one))
        found.append(f"{found.pop()} {one}" if leans_back else one)
        if leans_back and word_pattern("retrieval.forbids").match(plain(one)) and len(one.split()) > SHORT_TITLE:
            alone.append(one)  # it may as well be about something else
    return found + alone


def passages_of(procedure: Procedure) -> Iterator[Passage]:
    steps = [step for step in procedure.steps if not step.is_removal]
    for step in steps:
        source = (
            ", ".join(filter(None, [procedure.document, step.knowledge.source]))
            if step.knowledge.source
            else f"{TASK_FILE}, {step.id}"
        )
        yield from (Passage(text, step, kind, step.title, source) for kind, text in _of_step(step) if text)
    for kind in () if procedure.document else ("tools", "parts"):
        if text := _needs(thing for step in steps for thing in getattr(step.briefing, kind)):
            yield Passage(text, None, kind, source=TASK_FILE)


def _of_step(step: Step) -> Iterator[tuple[str, str]]:
    known, evidence = step.knowledge, step.evidence
    yield "how", known.how
    yield "title", "" if says_itself(step) else f"{step.title[:1].upper()}{step.title[1:]}."
    yield from (("", text) for text in statements(known.how) if text != known.how)
    if known.done_when:
        yield "done_when", sentence("knowledge.done_when", text=lowered(known.done_when))
    avoid = [sentence("knowledge.avoid", text=lowered(mistake)) for mistake in known.mistakes if mistake]
    yield "mistakes", " ".join(avoid)
    yield from (("mistake", text) for text in avoid if len(avoid) > 1)
    yield "warnings", briefings.all_warnings(step)
    yield "tools", _needs(step.briefing.tools)
    yield "parts", _needs(step.briefing.parts)
    yield "recovery", known.recovery
    if evidence and isinstance(evidence.value, Bounds) and evidence.value.can_fail:
        yield "limits", sentence("values.limits", limits=values.limits(evidence.value))
    if evidence and isinstance(timer := evidence.trigger, Timer) and isinstance(timer.duration_s, int):
        yield "", sentence("knowledge.takes", duration=exact_duration(timer.duration_s))


def _needs(things: Iterable[str]) -> str:
    return briefings.needs_of(list(dict.fromkeys(things)))
