"""Numbers on a display. A model only transcribes them, because small ones cannot compare; code does the rest."""

import math
import re
import unicodedata
from dataclasses import dataclass

# Each unit's dimension, and the factor and offset that take it to that dimension's first unit.
UNITS = {
    name: (dimension, factor, offset)
    for names, dimension, factor, offset in (
        ("c celsius centigrade", "temperature", 1, 0),
        ("f fahrenheit", "temperature", 5 / 9, -160 / 9),
        ("g gram grams", "mass", 1, 0),
        ("kg", "mass", 1000, 0),
        ("oz ounce ounces", "mass", 28.349523125, 0),
        ("lb lbs", "mass", 453.59237, 0),
        ("ml", "volume", 1, 0),
        ("l", "volume", 1000, 0),
        ("mm", "length", 1, 0),
        ("cm", "length", 10, 0),
        ("inch inches", "length", 25.4, 0),
        ("bar", "pressure", 1, 0),
        ("kpa", "pressure", 0.01, 0),
        ("psi", "pressure", 0.0689475729, 0),
        ("% percent", "share", 1, 0),
    )
    for name in names.split()
}
QUANTITY = re.compile(
    r"(?<![\w.,])(?P<number>-?\d+(?:[.,]\d+)?) *(?:°|o(?=[cf]\b)|deg(?:rees?)?\b)? *(?P<unit>%|[a-z]*)"
)
SETTING = re.compile(
    r"(?<![a-z])(?:target|set|setting|setpoint|preset|goal|desired|hold|keep.?warm|heating to|limit|max[a-z]*|"
    r"min(?:imum)?(?=\W*\d))(?![a-z])"
)
MEASURED = re.compile(r"(?<![a-z])(?:current|actual|now|measured)(?![a-z])")
ROUNDING = 1e-9


@dataclass(frozen=True)
class Quantity:
    dimension: str  # empty for a bare number; a unit that is not in the table is its own dimension
    amount: float

    @classmethod
    def parse(cls, text: str) -> "Quantity":
        match = QUANTITY.fullmatch(_folded(text))
        if not match:
            raise ValueError(f"'{text}' is not a number and its unit, such as 95 C or 250 g")
        return _quantity(match)


@dataclass(frozen=True)
class Bounds:
    dimension: str
    least: float = -math.inf
    most: float = math.inf

    def hold_in(self, transcript: str) -> bool:
        """There is a measurement of this kind, and none is out of bounds. When in doubt, it does not hold."""
        text = _folded(transcript)
        found = list(QUANTITY.finditer(text))
        if found and SETTING.search(text):
            # Beside a setting, only a number that is led by its own label is known to be measured.
            starts = [0, *(match.end("number") for match in found)]
            labels = [text[start : match.start()] for start, match in zip(starts, found, strict=False)]
            if not labels[0] or MEASURED.search(text[starts[-1] :]):
                return False  # the labels follow their numbers
            found = [
                m
                for m, label in zip(found, labels, strict=True)
                if MEASURED.search(label) and not SETTING.search(label)
            ]
        if self.dimension == "temperature" and any("°" in match[0] and match["unit"] not in UNITS for match in found):
            return False
        amounts = [quantity.amount for quantity in map(_quantity, found) if self.dimension in ("", quantity.dimension)]
        return bool(amounts) and all(self.least - ROUNDING <= x <= self.most + ROUNDING for x in amounts)


def _folded(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-").split())
    return re.sub(r"(?<=\d)(?<!\b0),(?=\d{3}\b)", "", text)  # 1,250 g


def _quantity(match: re.Match[str]) -> Quantity:
    dimension, factor, offset = UNITS.get(match["unit"], (match["unit"], 1, 0))
    return Quantity(dimension, float(match["number"].replace(",", ".")) * factor + offset)
