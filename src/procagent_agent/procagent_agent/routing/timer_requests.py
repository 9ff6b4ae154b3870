"""Requests for a timer, such as "remind me in five minutes". They are read by rule, ahead of the router."""

from dataclasses import dataclass

from procagent_agent.wording.words import is_negated, plain
from procagent_fsm.text.quantities import quantities_in, with_digits
from procagent_runtime.language import word_pattern

LONGEST_S = 2**32 - 1  # what a message can carry


@dataclass(frozen=True)
class SetTimer:
    """A timer that the person wants. 0 cancels theirs, and None means that they gave no time."""

    seconds: int | None


def timer_request_in(text: str) -> SetTimer | None:
    text = plain(text)
    if is_negated(text) or word_pattern("timers.about_a_timer").search(text):
        return None
    if word_pattern("timers.cancel").search(text):
        return SetTimer(0)
    if not word_pattern("timers.request").search(text):
        return None
    found = quantities_in(with_digits(word_pattern("timers.one").sub("1 ", text)))
    times = [seconds for one in found if one.unit and (seconds := one.in_unit("s"))]
    if len(times) == 1 and times[0] > 0:
        return SetTimer(min(LONGEST_S, max(1, round(times[0]))))
    return SetTimer(None) if word_pattern("timers.start").search(text) else None


def amended_timer(text: str, last: SetTimer) -> SetTimer | None:
    """The timer in "make that five", whose unit is the last one's."""
    found = quantities_in(with_digits(plain(text)))
    if len(found) != 1 or not last.seconds or not word_pattern("reports.amendment").fullmatch(plain(text)):
        return None
    unit_s = next(unit for unit in (3600, 60, 1) if last.seconds % unit == 0)
    seconds = found[0].in_unit("s") if found[0].unit else found[0].amount * unit_s
    return SetTimer(min(LONGEST_S, round(seconds))) if seconds and seconds >= 1 else None
