"""Labels in ELAN's own file, .eaf."""

from pathlib import Path
from typing import Any

from procagent.datasets.csv_tables import LARGEST_TABLE
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_bytes

from .spans import Span, require_one, seconds, span

OUR_TIERS = ("step", "steps")


def read_elan(path: Path) -> list[Span]:
    """The annotations of the only tier that has any of its own times, or else of the one that is called steps."""
    from lxml import etree

    try:
        root = etree.fromstring(read_bytes(path, LARGEST_TABLE), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not an ELAN file, or it is damaged") from None
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in root.iter("TIME_SLOT")}
    tiers = {
        tier.get("TIER_ID", ""): found
        for tier in root.iter("TIER")
        if (found := tier.findall("*/ALIGNABLE_ANNOTATION"))
    }
    tiers = {name: found for name, found in tiers.items() if name.lower() in OUR_TIERS} or tiers
    require_one(path, tiers, "tiers, none of them called steps")
    return [_span(f"{path}, line {one.sourceline}", one, slots) for found in tiers.values() for one in found]


def _span(place: str, annotation: Any, slots: dict[str, str]) -> Span:
    start, end = (slots.get(annotation.get(f"TIME_SLOT_REF{number}"), "") for number in (1, 2))
    label = annotation.findtext("ANNOTATION_VALUE", "").strip()
    return span(place, seconds(place, "its start", start, 0.001), seconds(place, "its end", end, 0.001), label)
