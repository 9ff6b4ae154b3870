"""The value that a person's words, or a tool's text, give to a step that asks for one."""

import math
import re
from dataclasses import dataclass, replace

from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Bounds, Choice, Serial, Value, ValueSpec, rounded
from procagent_runtime.io.text import listed, printable
from procagent_runtime.language import sentence, word_pattern, word_table

from .quantities import Quantity, quantities_in, tidied, with_digits
from .units import converted, spoken

LONGEST_SERIAL = 200
NEAR = 0.3  # powers of ten from the limits
INEXACT = re.compile("[-<>~\N{PLUS-MINUS SIGN}\N{LESS-THAN OR EQUAL TO}\N{GREATER-THAN OR EQUAL TO}]=? ?$")


@dataclass(frozen=True)
class Answer:
    """A value that was found in a text."""

    value: Value
    is_plain: bool = True  # the text is that value and nothing more
    heard: Quantity | None = None  # a number as it was given, in their own unit
    rival: Quantity | None = None  # what it may mean instead, as "1,250" can


def answer_in(text: str, spec: ValueSpec, about: str = "") -> Answer | None:
    """The value in a text, or None if the text is about something else. `about` has words that may come with it.

    Raises Refused if it is meant as the value and cannot be one.
    """
    text = tidied(text)
    if isinstance(spec, Choice) and (option := _named_option(text, spec)):
        return Answer(option)
    if word_pattern("values.question").search(text.casefold()):
        return None
    if isinstance(spec, Choice):
        return _choice_in(text, spec)
    *taken_back, meant = word_pattern("values.second_thought").split(text)
    if taken_back and isinstance(spec, Bounds) and (answer := answer_in(meant, spec, about)):
        return replace(answer, is_plain=False)
    if word_pattern("grammar.negation").search(word_pattern("values.correction").sub("", text.casefold())):
        return None
    return _serial_in(text, spec) if isinstance(spec, Serial) else _number_in(text, spec, about)


def stated_value(text: str, spec: ValueSpec) -> Value:
    """The value that a text is, whole. Raises Refused, with the cause, if it is none or is in doubt."""
    if isinstance(spec, Serial) and 0 < len(text.strip()) <= LONGEST_SERIAL:
        return printable(text.strip())
    answer = answer_in(text, spec)
    if answer is None or not answer.is_plain:
        raise Refused(wanted(spec))
    if answer.rival is not None:
        raise Refused(sentence("values.ambiguous_comma"))
    return answer.value


def wanted(spec: ValueSpec) -> str:
    """The sentence that asks for a value."""
    if isinstance(spec, Choice):
        return sentence("values.give_choice", options=listed(spec.options, sentence("phrases.or")))
    if isinstance(spec, Serial):
        return sentence("values.give_serial")
    return sentence("values.give_number_in", unit=spoken(spec.unit)) if spec.unit else sentence("values.give_number")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.casefold())


def _stem(word: str) -> str:
    return word_pattern("values.ending").sub("", word)


def _named_option(text: str, spec: Choice) -> str | None:
    spellings = (_words(text), _words(with_digits(text)))
    exact = (option for option in spec.options if option.casefold() == text.casefold())
    alike = [option for option in spec.options if _words(option) in spellings and _words(option)]
    return next(exact, alike[0] if len(alike) == 1 and not text.endswith("?") else None)


def _choice_in(text: str, spec: Choice) -> Answer | None:
    said = set(map(_stem, (*_words(text), *_words(with_digits(text)))))
    stems = {option: set(map(_stem, _words(option))) for option in spec.options}
    named = [option for option in spec.options if stems[option] and stems[option] <= said]
    named = [option for option in named if not any(stems[option] < stems[other] for other in named)]
    if not named:
        return None
    negation = word_pattern("grammar.negation")
    if len(named) > 1 or bool(negation.search(text.casefold())) != bool(negation.search(named[0].casefold())):
        raise Refused(wanted(spec))
    return Answer(named[0], is_plain=False)


def _serial_in(text: str, spec: Serial) -> Answer | None:
    if len(text) > LONGEST_SERIAL:
        return None
    if " " not in text and (any(map(str.isdigit, text)) or (spec.pattern and spec.accepts(text))):
        return Answer(text if spec.pattern and spec.accepts(text) else text.rstrip(".") or text)
    symbols = word_table("values.spelt")
    rest = re.sub(f"^(?:{word_pattern('values.serial_lead').pattern})", "", text, flags=re.IGNORECASE)
    parts = [symbols.get(word.casefold(), word) for word in re.split(r"[ ,]+", with_digits(rest).rstrip(".")) if word]
    is_spelt = all(len(part) == 1 or part.isupper() or any(map(str.isdigit, part)) for part in parts)
    code = "".join(parts)
    if not (is_spelt and any(map(str.isdigit, code))):
        return None
    return Answer(code if spec.pattern and spec.accepts(code) else code.upper(), is_plain=False)


def _number_in(text: str, spec: Bounds, about: str) -> Answer | None:
    text = with_digits(word_pattern("values.pronoun_one").sub("", text))
    found = quantities_in(text, spec.unit)
    if not found:
        return None
    if converted(0, "C", spec.unit) is not None:  # "95 degrees" is then no angle
        found = [replace(one, unit=spec.unit) if one.in_unit("degree") == one.amount else one for one in found]
    gaps = zip([0, *(one.end for one in found)], [*(one.start for one in found), len(text)], strict=True)
    between = [text[start:end] for start, end in gaps]
    lead, *rest = map(_words, between)
    others = [word for words in (lead, *rest) for word in words]
    telling = [word for word in others if not word_pattern("values.filler").fullmatch(word)]
    is_on_topic = all(word in lead and _stem(word) in map(_stem, _words(about)) for word in telling)
    amounts = [one.in_unit(spec.unit) if one.unit else one.amount for one in found]
    has_unit = any(one.unit and amount is not None for one, amount in zip(found, amounts, strict=True))
    # In "I'm getting point seven", a number that ends the text and is near the limits is the value, whatever leads up.
    is_near = math.isfinite(min(abs(spec.least), abs(spec.most))) and _distance(amounts[0] or 0.0, spec) < NEAR
    is_on_topic |= (
        is_near and len(found) == 1 and len(telling) <= 1 and not rest[0] and bool(amounts[0]) and found[0].amount != 1
    )
    # "One second" is no wrong unit, but a request to wait.
    if not has_unit and (not is_on_topic or any(one.unit and one.in_unit("s") for one in found)):
        return None
    is_plain = not telling or (
        has_unit and all(_stem(word) in map(_stem, _words(about)) and word in lead for word in telling)
    )
    if len(found) > 1 or INEXACT.search(between[0]):
        raise Refused(sentence("values.one_number"))
    if amounts[0] is None:
        raise Refused(f"{sentence('values.wrong_unit', unit=spoken(found[0].unit))} {wanted(spec)}")
    readings = [replace(found[0], unit=found[0].unit or spec.unit)]
    if found[0].is_ambiguous:
        readings.append(replace(readings[0], amount=found[0].amount / 1000))
    readings.sort(key=lambda one: _distance(one.in_unit(spec.unit) or 0.0, spec))
    return Answer(rounded(readings[0].in_unit(spec.unit) or 0.0), is_plain, *readings)


def _distance(amount: float, bounds: Bounds) -> float:
    """How many powers of ten an amount is from the nearest limit; 0 within them."""
    limits = [limit for limit in (bounds.least, bounds.most) if math.isfinite(limit) and limit]
    if bounds.accepts(amount) or not (limits and amount):
        return 0.0
    return min(abs(math.log10(abs(amount / limit))) for limit in limits)
