"""Removing from a page what is hidden, struck out, or no part of its content."""

import re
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


def drop_hidden(page: Any) -> None:
    """Goes by tags, by `style` attributes and by the page's own style sheets. Linked ones are not read."""
    styles = [(element, element.get("style")) for element in page.xpath("//*[@style]")]
    for sheet in page.xpath("//style"):
        for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                with suppress(SelectorError, XPathError):
                    selected = page.cssselect(tinycss2.serialize(rule.prelude))
                    styles += [(element, rule.content) for element in selected]
    declared = [(element, _declarations(style)) for element, style in styles]
    filled = {element for element, found in declared if any(one.startswith("background") for one in found)}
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


def _declarations(style: Any) -> list[str]:
    """Each as `name:value`, with no spaces."""
    found = (one for one in tinycss2.parse_declaration_list(style) if one.type == "declaration")
    return ["".join(f"{one.lower_name}:{tinycss2.serialize(one.value)}".lower().split()) for one in found]
