"""Numbers with units in a text: a limit in a task, a display's transcript or something that a person said."""

import re
import unicodedata
from dataclasses import dataclass, replace

from text_to_num import alpha2digit

from procagent_runtime.language import word_table

from .units import converted, is_unit

NUMBER = re.compile(
    r"(?<![\w.,/])(?P<sign>-?)(?:"
    r"(?:(?P<whole>\d{1,9}) )?(?P<above>\d{1,3})/(?P<below>[1-9]\d{0,2})(?!\d)"
    r"|(?P<digits>(?<!:)[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+))"
)
UNIT_WORD = re.compile(r" ?[-/*.\N{MIDDLE DOT}\N{DOT OPERATOR}]? ?(?:°|%|\"|[^\W\d_]+(?:\^?[23]\b)?)")
GROUPED = {".": r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", ",": r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"}  # by decimal mark
MOST_UNIT_WORDS, LARGEST = 4, 1e15


@dataclass(frozen=True)
class Quantity:
    """An amount and its unit, and where in the text they stand."""

    amount: float
    unit: str = ""
    start: int = 0
    end: int = 0
    is_ambiguous: bool = False  # as "1,250" is: the amount takes its comma to separate thousands

    def in_unit(self, unit: str) -> float | None:
        """The amount in another unit; None if that measures something else."""
        return converted(self.amount, self.unit, unit)


def tidied(text: str) -> str:
    """The text as `quantities_in` expects it, with plain signs and spaces."""
    text = re.sub("(?<=\\d)(?=[\N{VULGAR FRACTION ONE QUARTER}-\N{VULGAR FRACTION THREE QUARTERS}])", " ", text)
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").replace("\N{FRACTION SLASH}", "/")
    return " ".join(text.replace("\N{EN DASH}", "-").split())


def with_digits(text: str) -> str:
    """The text with its spoken numbers in digits: "ten and a half" is 10.5."""
    text = alpha2digit(_rewritten(tidied(text), "numbers.before_digits"), word_table("numbers.language")["code"], 0)
    return _rewritten(text, "numbers.after_digits")


def quantities_in(text: str, own_unit: str = "") -> list[Quantity]:
    """The quantities in a tidied text. Parts such as "1 lb 4 oz" are one. `own_unit` is one, known or not."""
    found: list[Quantity] = []
    for match in NUMBER.finditer(text):
        if (found and match.start() < found[-1].end) or (quantity := _amount(match)) is None:
            continue
        quantity = _with_unit(text, quantity, own_unit)
        if found and (whole := _joined(text, found[-1], quantity)):
            found[-1] = whole
        else:
            found.append(quantity)
    return found


def parse_quantity(text: str) -> Quantity:
    """The quantity that is the whole of a text. Its unit need not be known. Raises ValueError if there is none."""
    text = tidied(text)
    found = quantities_in(text)
    if len(found) == 1 and found[0].start == 0:
        rest = text[found[0].end :].strip()
        if not rest:
            return found[0]
        if rest.isalpha() and not found[0].unit:
            return replace(found[0], unit=rest)
    raise ValueError(f"'{text}' is not a number and its unit, such as 95 C or 250 g")


def _rewritten(text: str, key: str) -> str:
    for pattern, replacement in word_table(key).items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _amount(match: re.Match[str]) -> Quantity | None:
    """The number that `NUMBER` has matched; None for one such as 1.2.3."""
    is_ambiguous = False
    if match["above"]:
        amount = int(match["whole"] or 0) + int(match["above"]) / int(match["below"])
    else:
        digits = match["digits"].replace(" ", "")
        if re.fullmatch(GROUPED["."], digits):
            is_ambiguous = digits.count(",") == 1 and "." not in digits
            digits = digits.replace(",", "")
        elif re.fullmatch(GROUPED[","], digits) and ("," in digits or digits.count(".") > 1):
            digits = digits.replace(".", "")
        digits = digits.replace(",", ".")
        if digits.count(".") > 1 or (amount := float(digits)) > LARGEST:
            return None
    return Quantity(-amount if match["sign"] else amount, "", *match.span(), is_ambiguous)


def _with_unit(text: str, number: Quantity, own_unit: str) -> Quantity:
    """The number with the longest run of words after it that is a unit."""
    best, end = number, number.end
    for _ in range(MOST_UNIT_WORDS):
        if not (word := UNIT_WORD.match(text, end)):
            break
        end = word.end()
        unit = text[number.end : end].strip(" -")
        if not unit.startswith(".") and (unit.casefold() == own_unit.casefold() or is_unit(unit)):
            best = replace(number, unit=unit, end=end)
    return best


def _joined(text: str, first: Quantity, second: Quantity) -> Quantity | None:
    """The sum of two neighbours, if the second is in a smaller unit and comes to less than one of the first's."""
    is_next = text[first.end : second.start].strip(" ,") in ("", word_table("numbers.language")["and"])
    if not (is_next and first.unit and second.unit and first.amount >= 0 and first.amount == int(first.amount)):
        return None
    rest, one = second.in_unit(first.unit), converted(1, second.unit, first.unit)
    if rest is None or one is None or not (0 <= rest < 1 and 0 < one < 1) or converted(0, second.unit, first.unit):
        return None
    is_ambiguous = first.is_ambiguous or second.is_ambiguous
    return replace(first, amount=first.amount + rest, end=second.end, is_ambiguous=is_ambiguous)
