"""Loads what the assistant says and the words that it listens for, from config/languages/.

A key such as `alarms.too_often` names the entry `too_often` of the file alarms.yaml.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from .host.paths import config_dir

LANGUAGE = "english"


def language_dir() -> Path:
    return config_dir() / "languages" / LANGUAGE


def sentence(key: str, /, **values: object) -> str:
    """An entry of sentences/, with its `{slots}` filled. Braces within the values stay as they are."""
    template: str = _entry("sentences", key)
    return template.format(**values)


def word_list(key: str) -> tuple[str, ...]:
    """A list from words/."""
    return tuple(_entry("words", key))


def word_tables(key: str) -> tuple[Mapping[str, str], ...]:
    """A list of mappings from words/."""
    return tuple(_entry("words", key))


def word_table(key: str) -> Mapping[str, Any]:
    """A mapping from words/."""
    table: Mapping[str, Any] = _entry("words", key)
    return table


@cache
def word_pattern(key: str) -> re.Pattern[str]:
    """A regular expression from words/. A list stands for any one of its items."""
    entry = _entry("words", key)
    return re.compile(entry if isinstance(entry, str) else "|".join(entry))


@cache
def prompt(name: str) -> str:
    """A file of prompts/: what a model is told."""
    return (language_dir() / "prompts" / f"{name}.txt").read_text("utf-8").strip()


def _entry(folder: str, key: str) -> Any:
    file, _, name = key.partition(".")
    return _entries(folder, file)[name]


@cache
def _entries(folder: str, file: str) -> Any:
    # This loader reads every value as text, so that the words yes, no and on stay words.
    return yaml.load((language_dir() / folder / f"{file}.yaml").read_text("utf-8"), yaml.BaseLoader)
