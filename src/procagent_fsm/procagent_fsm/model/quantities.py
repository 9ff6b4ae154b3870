"""Numbers with units, as a task file or a display writes them, and the bounds that a reading must keep to."""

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
ROUNDING = 1e-9


@dataclass(frozen=True)
class Quantity:
    """An amount, in the first unit of its dimension."""

    dimension: str  # empty for a bare number; a unit that is not in the table is its own dimension
    amount: float

    @classmethod
    def parse(cls, text: str) -> "Quantity":
        match = QUANTITY.fullmatch(fold_numbers(text))
        if not match:
            raise ValueError(f"'{text}' is not a number and its unit, such as 95 C or 250 g")
        return cls.of(match)

    @classmethod
    def of(cls, match: re.Match[str]) -> "Quantity":
        """The quantity that `QUANTITY` has matched."""
        dimension, factor, offset = UNITS.get(match["unit"], (match["unit"], 1, 0))
        return cls(dimension, float(match["number"].replace(",", ".")) * factor + offset)


@dataclass(frozen=True)
class Bounds:
    """The range that a reading must lie in."""

    dimension: str
    least: float = -math.inf
    most: float = math.inf

    def contain(self, amount: float) -> bool:
        return self.least - ROUNDING <= amount <= self.most + ROUNDING


def fold_numbers(text: str) -> str:
    """The text as `QUANTITY` expects it: lower case, with plain signs and no thousands separators."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\N{MINUS SIGN}", "-").split())
    return re.sub(r"(?<=\d)(?<!\b0),(?=\d{3}\b)", "", text)  # 1,250 g
