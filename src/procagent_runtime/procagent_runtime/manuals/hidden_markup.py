"""Removing from a page what is hidden, struck out, or no part of its content."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from cssselect import SelectorError
from lxml.etree import XPathError

UNSEEN = (
    "//script|//style|//template|//noscript|//head|//nav|//footer|//button|//select|//svg|//iframe|//object"
    "|//del|//s|//strike|//*[@hidden]|//*[@aria-hidden='true']|//*[@role='navigation']|//*[@role='doc-toc']"
)
HIDING = re.compile(
    r"(?:display|mso-hide):(?:none|all)|visibility:(?:hidden|collapse)|text-decoration[\w-]*:.*line-through.*"
    r"|(?:opacity|font-size):0(?:\.0*)?[a-z%]*|(?:left|top|text-indent):-\d{4,}.*"
)
WHITE = re.compile(r"color:(?:white|transparent|#fff|#ffffff|rgb\(255,255,255\))")

SCREENS = ("screen", "all", "only screen")
FILL = re.compile(r"background(?:-color|-image)?:(?!(?:white|none|transparent|#fff|#ffffff|rgb\(255,255,255\))$)")


def drop_hidden(page: Any) -> None:
    """Goes by tags, by `style` attributes and by the page's own style sheets. Linked ones are not read."""
    styles = [(element, element.get("style")) for element in page.xpath("//*[@style]")]
    styles += [(element, f"color: {element.get('color')}") for element in page.xpath("//font[@color]")]
    for sheet in page.xpath("//style[not(@media='print')]"):
        for rule in _rules(tinycss2.parse_stylesheet(sheet.text or "")):
            if any(
                HIDING.fullmatch(one) or WHITE.fullmatch(one) or FILL.match(one) for one in _declarations(rule.content)
            ):
                with suppress(SelectorError, XPathError):
                    selected = page.cssselect(tinycss2.serialize(rule.prelude))
                    styles += [(element, rule.content) for element in selected]
    declared = [(element, _declarations(style)) for element, style in styles]
    filled = {element for element, found in declared if any(map(FILL.match, found))}
    filled |= set(page.xpath("//*[@bgcolor]"))
    hidden = page.xpath(UNSEEN)
    for element, found in declared:
        is_on_white = not filled.intersection((element, *element.iterancestors()))
        if any(HIDING.fullmatch(one) or (is_on_white and WHITE.fullmatch(one)) for one in found):
            hidden.append(element)
    for element in hidden:
        if element.tag in ("td", "th"):
            element.clear(keep_tail=True)  # so that its neighbours keep their columns
        elif element.getparent() is not None and element.tag != "body":
            element.drop_tree()


def _rules(sheet: list[Any]) -> Iterator[Any]:
    """The rules for a screen of any size."""
    for rule in sheet:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and tinycss2.serialize(rule.prelude).strip().lower() in SCREENS:
            yield from (one for one in tinycss2.parse_rule_list(rule.content) if one.type == "qualified-rule")


def _declarations(style: Any) -> list[str]:
    """Each as `name:value`, with no spaces."""
    found = (one for one in tinycss2.parse_declaration_list(style) if one.type == "declaration")
    return ["".join(f"{one.lower_name}:{tinycss2.serialize(one.value)}".lower().split()) for one in found]
