"""The fields that a step's numbers come to: a wait, a value with its limits, a deadline and a count."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from procagent_fsm.model.evidence_spec import LONGEST_TIMER_S
from procagent_fsm.model.procedure import MAX_COUNT
from procagent_fsm.model.values import rounded
from procagent_fsm.text.quantities import Quantity, quantities_in, with_digits
from procagent_runtime.language import word_pattern

from .wording import command_in, sentences_of

Entry = dict[str, Any]


def evidence_in(text: str, doubts: list[str]) -> Entry:
    """How the step is known to be done. What it cannot make a field of is added to `doubts`."""
    said = [with_digits(one) for one in sentences_of(text)]
    if (seconds := _wait_in(said)) is not None:
        return {"timer_s": seconds}
    clauses = [*said, *(clause for one in said for clause in re.split(" and | then ", one)[1:])]
    if any(word_pattern("manuals.waiting").match(command_in(one)) and _durations(one) for one in clauses):
        doubts.append(
            "Its wait is not timed, since that is a range or only part of the step. The person can ask for a timer."
        )
    if word_pattern("manuals.serial").search(text):
        return {"serial": True}
    measured = [one for one in said if word_pattern("manuals.measuring").search(one)]
    specified = [one for one in said if word_pattern("manuals.specification").match(one) and one not in measured]
    if word_pattern("manuals.taking_a_measure").search(text):
        measured += specified  # beside "fit the hose", it may as well be the hose's size
    values = [value for one in measured for value in _limits_in(one, doubts)]
    if len(values) > 1:
        doubts.append("It has several limits, and only the first is checked. Split the step to check the others.")
    if values:
        return values[0]
    limits = (one for one in said if one in specified or word_pattern("manuals.sounds_like_a_limit").search(one))
    if any(map(_measures_in, limits)):
        doubts.append("It seems to have a limit, which is read out but not checked.")
    units = [one.unit for sentence in said for one in quantities_in(sentence) if one.unit and one.in_unit("s") is None]
    if any(word_pattern("manuals.recording").match(command_in(one)) for one in said):
        doubts.append("It says to record something, but gives no limits, so no value is checked.")
        return {"number": units[0]} if len(set(units)) == 1 else {"word": True}
    return {"word": True}


def deadline_in(text: str) -> int | None:
    """The seconds in "within five minutes"."""
    text = with_digits(text)
    found = (seconds for one, seconds in _durations(text) if word_pattern("manuals.deadline").search(text[: one.start]))
    return next(found, None)


def count_in(text: str) -> int:
    """How often a step is done, if it says so outright. "Fit the four bolts" is done once."""
    match = word_pattern("manuals.repetitions").search(with_digits(text))
    count = int(next(filter(None, match.groups()))) if match else 1
    return count if 1 <= count <= MAX_COUNT else 1


def _wait_in(said: list[str]) -> int | None:
    """A timer starts by itself, so only a step that is nothing but one wait becomes one."""
    if not word_pattern("manuals.waiting").match(said[0]) or any(map(command_in, said[1:])):
        return None
    has_more_to_do = any(command_in(clause) for clause in re.split(r";|,| and | then ", said[0])[1:])
    text = " ".join(said)
    durations, bare = _durations(text), [one for one in quantities_in(text) if not one.unit]
    is_plain = len(durations) == 1 and not bare and not word_pattern("manuals.at_the_longest").search(text)
    return durations[0][1] if is_plain and not has_more_to_do else None


def _durations(text: str) -> list[tuple[Quantity, int]]:
    seconds = ((one, one.in_unit("s")) for one in quantities_in(text) if one.unit and not one.is_ambiguous)
    return [(one, round(amount)) for one, amount in seconds if amount and 1 <= amount <= LONGEST_TIMER_S]


def _limits_in(text: str, doubts: list[str]) -> list[Entry]:
    """A sentence's limits, unless its other words or numbers leave in doubt what they are the limits of."""
    limits = list(_stated_limits(text, doubts))
    stated = sum(len(one) - 1 for one in limits)
    others = [one for one in _measures_in(_without_asides(text)) if limits and one.unit == limits[0]["number"]]
    is_turned = word_pattern("manuals.turns_limits_round").search(word_pattern("manuals.allowed_denial").sub("", text))
    ranges_with_one_unit = len(re.findall(r"\d ?(?:-|to|and|\u00b1|\+/?-) ?-?[\d.]", _without_asides(text)))
    if limits and (is_turned or len(others) > stated - ranges_with_one_unit):
        doubts.append("Its limits could be read in more than one way, so they are not checked.")
        return []
    return limits


def _measures_in(text: str) -> list[Quantity]:
    return [one for one in quantities_in(text) if _is_measure(one.unit)]


def _without_asides(text: str) -> str:
    """Without the same amount in other units, as in "20 Nm (15 ft-lb)"."""
    return re.sub(r"(\d[^\d()]{0,10}?) ?\([^()]*\)", r"\1", text)


def _stated_limits(text: str, doubts: list[str]) -> Iterator[Entry]:
    text = _without_asides(text)
    found, used = quantities_in(text), set[Quantity]()
    if any(one.is_ambiguous for one in found):
        doubts.append("A comma in one of its numbers could mark thousands or decimals, so no limit was taken.")
        return
    for first, second in pairwise(found):
        between, unit = text[first.end : second.start], second.unit or first.unit
        low, high = (one.in_unit(unit) if one.unit else one.amount for one in (first, second))
        if word_pattern("manuals.tolerance").match(between) and second.unit == "%" and first.unit:
            unit, low, high = first.unit, first.amount, abs(first.amount) * second.amount / 100
        if low is None or high is None or not _is_measure(unit):
            continue
        is_range = word_pattern("manuals.range").match(between) and low < high
        if word_pattern("manuals.tolerance").match(between):
            low, high = low - high, low + high
        elif not is_range or (
            between == " and " and not word_pattern("manuals.range_opening").search(text[: first.start])
        ):
            continue
        used |= {first, second}
        yield {"number": unit, "at_least": _written(low), "at_most": _written(high)}
    bounds: dict[str, Entry] = {}
    for one in (one for one in found if one not in used and _is_measure(one.unit)):
        for key, pattern in (("at_least", "manuals.at_least"), ("at_most", "manuals.at_most")):
            if word_pattern(pattern).search(text[: one.start]):
                bounds.setdefault(one.unit, {"number": one.unit})[key] = _written(one.amount)
    yield from (one for one in bounds.values() if one.get("at_least", -1e99) <= one.get("at_most", 1e99))


def _is_measure(unit: str) -> bool:
    return (
        bool(unit) and Quantity(1, unit).in_unit("s") is None and not word_pattern("manuals.no_measure").fullmatch(unit)
    )


def _written(amount: float) -> float:
    amount = rounded(amount)
    return int(amount) if amount == int(amount) else amount
