"""Reports of rework, such as "I took the cover off again". They are read by rule, ahead of the router."""

import re
from dataclasses import dataclass

from procagent_agent.wording.words import is_negated, number, plain, stem, words_in
from procagent_fsm.model.events import State
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.text.removals import is_removal
from procagent_runtime.language import word_list, word_pattern


@dataclass(frozen=True)
class TakeBack:
    """The person's statement that they have taken a step off again."""

    step: str
    times: int = 1


def rework_in(text: str, procedure: Procedure, state: State) -> list[TakeBack]:
    """What a report of rework can mean, the likeliest first. Empty if the text is none."""
    text = re.sub(f"^{word_pattern('removals.lead').pattern}", "", plain(text)).rstrip(".! ")
    match = word_pattern("removals.said").fullmatch(text)
    if not match or "?" in text or is_negated(text):
        return []
    words = [word for word in words_in(next(filter(None, match.groups()))) if not _is_ignored(word)]
    numbers = [n for word in words if (n := number(word)) is not None]
    # A number may be part of a step's name, as in "bolt 2".
    steps = _named(words, procedure) if numbers else []
    times = 1 if steps or not numbers else numbers[0]
    steps = steps or _named([word for word in words if number(word) is None], procedure)
    if not times or any(_is_due_removal(step, state) for step in steps):
        return []
    steps = [procedure.steps[step.undoes] if step.undoes is not None else step for step in steps]
    begun = [step for step in dict.fromkeys(steps) if step.id in state.begun] or steps[:1]
    fitted = [step for step in begun if word_pattern("removals.fitting").fullmatch(step.title.split()[0].lower())]
    likeliest = fitted or [step for step in begun if not step.minor] or begun
    says_all = any(word in word_list("claims.all") for word in words)
    return [TakeBack(step.id, max(1, state.of(step.id).begun) if says_all else times) for step in likeliest]


def _is_ignored(word: str) -> bool:
    return bool(word_pattern("removals.ignored").fullmatch(word))


def _named(words: list[str], procedure: Procedure) -> list[Step]:
    """The steps that all of these words belong to."""
    said = {stem(word) for word in words if word not in word_list("claims.all")}
    names = {step: " ".join((step.title, step.id, *step.aliases)) for step in procedure.steps}
    return [step for step, name in names.items() if said and said <= {stem(word) for word in words_in(name)}]


def _is_due_removal(step: Step, state: State) -> bool:
    """Whether taking that thing off is itself a step that is due, so that the person is reporting progress."""
    return is_removal(step.title) and step.id in (state.in_hand, *state.allowed)
