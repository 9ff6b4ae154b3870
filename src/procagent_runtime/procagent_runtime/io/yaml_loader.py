"""The YAML loader for files that people write."""

import re
from typing import Any

import yaml

DEEPEST, MOST_VALUES = 50, 500_000
CURLY = re.compile("\u201c([^\u201c\u201d]*)\u201d|\u2018([^\u2018]*)\u2019|\u201e([^\u201e\u201c]*)\u201c")
UNCLOSED = re.compile("\u201c[^\u201d]*|\u2018[^\u2019]*")
STRAIGHT = "YAML does not know curly quotes; use straight ones"
OURS = "refused: "


class Loader(yaml.SafeLoader):
    """A safe loader that takes curly quotes and refuses repeated keys.

    It limits depth and aliases, so that a small file cannot stand for a huge one.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._values = 0
        self._extents: dict[str | None, tuple[int, int]] = {}  # the values and levels that each anchor stands for
        self._reached = 0

    def compose_node(self, parent: Any, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if isinstance(event, yaml.AliasEvent):
            if event.anchor in self.anchors and event.anchor not in self._extents:
                raise _refusal(f"the alias '{event.anchor}' is used inside itself", event)
            self._count(*self._extents.get(event.anchor, (0, 0)), event)
            return super().compose_node(parent, index)
        before, reached, self._reached = self._values, self._reached, 0
        self._count(1, 1, event)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if event.anchor:
            self._extents[event.anchor] = (self._values - before, self._reached - self._depth)
        self._reached = max(reached, self._reached)
        return node

    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        node = super().compose_scalar_node(anchor)
        if node.style is None:
            # A word processor has made these, and they were meant as YAML's own.
            if quoted := CURLY.fullmatch(node.value):
                node.value = quoted[quoted.lastindex or 0]
            elif UNCLOSED.fullmatch(node.value):
                raise _refusal(STRAIGHT, node)
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen: set[str] = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _refusal(f"'{key.value}' is given twice", key)
                seen.add(key.value)
        return node

    def construct_scalar(self, node: Any) -> str:
        # JSON writes a character beyond U+FFFF as two escapes, which YAML would leave as two halves.
        return str(super().construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _count(self, values: int, levels: int, event: Any) -> None:
        self._values, self._reached = self._values + values, max(self._reached, self._depth + levels)
        if self._reached > DEEPEST:
            raise _refusal(f"this is nested more than {DEEPEST} deep", event)
        if self._values > MOST_VALUES:
            raise _refusal(f"with its aliases spelt out, this file holds more than {MOST_VALUES:,} values", event)


def explain(problem: str, text: str, line: int) -> str:
    """PyYAML's complaint about that line, reworded as its usual cause."""
    if problem.startswith(OURS):
        return problem.removeprefix(OURS)
    nearby = "".join(text.splitlines()[max(0, line - 2) : line])
    if "'\\t'" in problem:
        return "YAML does not allow tabs here; indent with spaces"
    if "\u00a0" in nearby:
        return "YAML does not take a no-break space for a space; type it again"
    if "\u201c" in nearby:
        return STRAIGHT
    if "mapping values are not allowed" in problem:
        return "a colon where none can be; check the indentation, and put text that holds ': ' in quotes"
    return problem


def _refusal(problem: str, where: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=OURS + problem, problem_mark=where.start_mark)
