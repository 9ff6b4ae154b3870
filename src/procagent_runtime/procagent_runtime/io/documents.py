"""Reads YAML into frozen pydantic models, with errors that name the file, the line and the cause."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from procagent_runtime.errors import InputError

from .text import hint, read_text
from .yaml_loader import Loader, explain

Place = Sequence[str | int]
LARGEST_DOCUMENT = 5_000_000


class Strict(BaseModel):
    """The base of every file's model: frozen, and refusing unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=Strict)


@dataclass(frozen=True)
class Document:
    """Parsed YAML that remembers where each value stood."""

    path: Path
    data: dict[str, Any]
    root: yaml.Node

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls.parse(read_text(path, LARGEST_DOCUMENT), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> "Document":
        try:
            loader = Loader(text.replace("\t", " ") if path.suffix.lower() == ".json" else text)
            root = loader.get_single_node()
            data = loader.construct_document(root) if root else None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{path}, line {line}: {explain(str(error.problem), text, line)}") from None
        except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError, OverflowError) as error:
            raise InputError(f"{path}: not readable as YAML: {str(error).splitlines()[0]}") from None
        if root is None or not isinstance(data, dict):
            raise InputError(f"{path}, line 1: expected lines of `key: value`")
        return cls(path, data, root)

    def require_format(self, newest: int) -> None:
        """Refuses a file whose `format` is missing, or is not from 1 to `newest`."""
        found = self.data.get("format")
        if found is None:
            raise self.error((), f"'format' is missing: begin the file with `format: {newest}`")
        if type(found) is not int:
            raise self.error(("format",), f"'format' is a whole number without quotes, as in `format: {newest}`")
        if not 1 <= found <= newest:
            raise self.error(("format",), f"format {found!r} is unknown; this release reads up to format {newest}")

    def require_plain_keys(self) -> None:
        """Refuses a key that is not text, or that a merge gives a second time."""
        # Constructing the document has already spelt each merge out in its mapping.
        waiting, visited = [self.root], set()
        while waiting:
            node = waiting.pop()
            if id(node) in visited or isinstance(node, yaml.ScalarNode):
                continue
            visited.add(id(node))
            if isinstance(node, yaml.SequenceNode):
                waiting += node.value
                continue
            seen = set()
            for key, value in node.value:
                place = f"{self.path}, line {key.start_mark.line + 1}"
                if not key.tag.endswith(":str"):
                    raise InputError(f"{place}: YAML does not read the key '{key.value}' as text; put it in quotes")
                if key.value.strip() in seen:
                    raise InputError(f"{place}: '{key.value}' is given twice, here and through a merge")
                seen.add(key.value.strip())
                waiting.append(value)

    def validate(self, model: type[Model], data: dict[str, Any] | None = None) -> Model:
        """The document as a model; `data` stands in for its own after a merge with defaults."""
        try:
            return model.model_validate(self.data if data is None else data)
        except ValidationError as error:
            # A mistyped key also shows up as a missing one; the former says more.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
            place = [part for part in first["loc"] if part != "[key]"]
            key = next((part for part in reversed(place) if isinstance(part, str)), "")
            if first["type"] == "extra_forbidden":
                cause = f"unknown key '{key}'; {hint(key, _keys_at(model, place[:-1]))}"
            elif first["type"] == "missing" and isinstance(place[-1], str):
                cause = f"'{key}' is missing"
            elif first["type"] == "string_type" and first["input"] is not None:
                cause = f"'{key}' must be text, but YAML reads it as {shown(first['input'])}; put it in quotes"
            elif first["type"] == "invalid_key":
                cause = f"{shown(first['input'])} is no key; within braces, write a decimal comma as a point"
            elif first["type"] == "model_type":
                cause = f"'{key}' takes lines of `key: value`, not {shown(first['input'])}"
            elif first["type"] in ("too_short", "string_too_short") and not str(first["input"]).strip(" \n[]{}"):
                cause = f"'{key}' is empty"
            else:
                message = first["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
                cause = f"'{key}': {message[0].lower()}{message[1:]}" if key else message
            raise self.error(place, cause) from None

    def error(self, place: Place, cause: str) -> InputError:
        """An InputError that names the line of the value at `place`, a path of keys and indices."""
        node, line = self.root, self.root.start_mark.line
        for part in place:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == part), None)
                if pair is None:
                    break
                line, node = pair[0].start_mark.line, pair[1]
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
        return InputError(f"{self.path}, line {line + 1}: {cause}")


def shown(value: object) -> str:
    """A value for an error message. It is short, however much an alias stands for."""
    return "null" if value is None else reprlib.repr(value)[:80]


def _keys_at(model: Any, place: Place) -> list[str]:
    for part in place:
        if get_origin(model) is dict:
            model = get_args(model)[1]
        elif isinstance(part, str):
            model = model.model_fields[part].annotation
            while get_args(model) and get_origin(model) is not dict:
                model = get_args(model)[0]
    return list(model.model_fields)
