"""Units, as tasks, displays and people write them. Pint converts; words/units.yaml has the names that it would miss."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import product
from typing import Any

from procagent_runtime.language import word_pattern, word_table

LONGEST_UNIT = 40
FACTOR = re.compile(r"([^\W\d_]+)\^?([23]?)")


def is_unit(text: str) -> bool:
    return bool(_meanings(text))


def converted(amount: float, unit: str, wanted: str) -> float | None:
    """An amount in the unit `wanted`; None if `unit` measures something else.

    Of the things that `unit` can mean, such as pounds of mass and of force, the one that fits is taken.
    """
    if _tidied(unit) == _tidied(wanted):
        return amount
    for target in _meanings(wanted)[:1]:
        for meaning in sorted(_meanings(unit), key=lambda one: one != target):  # "mil" is the step's mm, if it has them
            if _kind(meaning) == _kind(target):
                return float(_registry().Quantity(amount, meaning).to(target).magnitude)
    is_own_name = not is_unit(wanted) and _tidied(unit).casefold() == _tidied(wanted).casefold()
    return amount if is_own_name else None


def spoken(unit: str, plural: bool = True) -> str:
    """A unit in words, for a voice that would spell its symbol out."""
    names = word_table("units.spoken")
    forms = next((names[str(meaning)] for meaning in _meanings(unit)[:1] if str(meaning) in names), None)
    return str(forms[plural]) if forms else unit


@cache
def _registry() -> Any:
    import pint  # slow to load, and most tasks have no units

    return pint.UnitRegistry()


def _kind(unit: Any) -> Any:
    """What a unit measures. Radians are kept, so that turns a minute are not taken for hertz."""
    return _registry().Quantity(1.0, unit).to_root_units().units


def _tidied(text: str) -> str:
    text = word_pattern("units.per").sub("/", unicodedata.normalize("NFKC", text))
    return re.sub(r" ?/ ?", "/", " ".join(re.sub("[-*.\N{MIDDLE DOT}\N{DOT OPERATOR}]", " ", text).split()))


@lru_cache(maxsize=1024)
def _meanings(text: str) -> tuple[Any, ...]:
    """The units that a text can stand for, the likeliest first."""
    text = _tidied(text)
    if not 0 < len(text) <= LONGEST_UNIT:
        return ()
    for pattern, names in word_table("units.meanings").items():
        if re.fullmatch(pattern, text.casefold()):
            return tuple(_registry().Unit(name) for name in names)
    above, slash, below = text.partition("/")
    if slash:
        pairs = product(_meanings(above), _meanings(below)[:1] if "/" not in below else ())
        return tuple(a / b for a, b in pairs if _is_plain(str(a)) and _is_plain(str(b)))
    if not (match := FACTOR.fullmatch(text)):
        return ()
    # Only one plain word reaches Pint, which would otherwise do arithmetic on it.
    spellings = dict.fromkeys((match[1], match[1].casefold()))
    names = [name for spelling in spellings for name in _registry().parse_unit_name(spelling)[:1]]
    names += _registry().parse_unit_name(match[1], case_sensitive=False)
    return tuple(_registry().Unit(prefix + name) ** int(match[2] or 1) for prefix, name, _ in names if _is_plain(name))


def _is_plain(name: str) -> bool:
    """Whether a unit takes a prefix, a power or a ratio. The temperatures, which do not, are among the `meanings`."""
    return not name.startswith(("degree_", "decibel", "decade", "octave", "neper"))
