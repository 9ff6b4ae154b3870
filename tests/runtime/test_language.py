"""The language folder and the code that uses it agree."""

import ast
from string import Formatter

import yaml

from procagent_runtime.language import language_dir, sentence, word_pattern
from tests.helpers.support import ROOT

SOURCE = [node for path in ROOT.glob("src/*/procagent*/**/*.py") for node in ast.walk(ast.parse(path.read_text()))]


def entries(folder):
    files = {path.stem: yaml.load(path.read_text(), yaml.BaseLoader) for path in (language_dir() / folder).iterdir()}
    return {f"{file}.{name}": entry for file, found in files.items() for name, entry in found.items()}


def calls(*functions):
    """Each call that spells its key out, with the names of its values."""
    for node in SOURCE:
        is_wanted = isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions
        if is_wanted and isinstance(node.args[0], ast.Constant):
            yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def slots(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_sentence_that_is_asked_for_exists_and_gets_its_slots():
    known, asked = entries("sentences"), list(calls("sentence"))
    assert len(asked) > 100
    assert [key for key, given in asked if key not in known or not slots(known[key]) <= given] == []


def test_every_word_list_that_is_asked_for_exists():
    assert {key for key, _ in calls("word_list", "word_table", "word_pattern")} <= set(entries("words"))
    assert all(word_pattern(key).pattern for key, _ in calls("word_pattern"))


def test_no_entry_is_unused():
    named = {node.value for node in SOURCE if isinstance(node, ast.Constant)}
    assert (set(entries("sentences")) | set(entries("words"))) - named == set()


def test_braces_in_a_value_stay_text():
    for key, template in entries("sentences").items():
        if names := slots(template):
            assert "{0.x}" in sentence(key, **dict.fromkeys(names, "{0.x}"))
