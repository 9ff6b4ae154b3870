"""Reading, validating and selecting schema 1 guides."""

import hashlib
import re

import pytest

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.errors import InputError
from tests.helpers.guides import ABSENT, GUIDE, OBSERVED, guide_text, make_guide, write_guide
from tests.helpers.support import json_lines, procagent

QUESTION, DURATION = "steps.0.trigger.arguments.question", "steps.1.trigger.arguments.duration_s"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"schema_version": 2}, "schema_version: 2 is not supported"),
        ({"schema_version": True}, "schema_version: True is not supported"),
        ({"schema_version": ABSENT}, "older workflow format"),
        ({"steps.0.evidence.condition": {}}, "evidence.condition belongs to another revision"),
        ({"counters": 1}, "unknown key 'counters'"),
        ({"state.lit.intial": True}, "did you mean 'initial'"),
        ({"steps.0.messages.entr": "x"}, "did you mean 'enter'"),
        ({"task.id": "Lamp"}, "must be lower-case"),
        ({"task.name": 12}, "'name' must be text"),
        ({"task.name": "  "}, "'name' is empty"),
        ({"task.version": 0}, "greater than or equal to 1"),
        ({"task.version": True}, "valid integer"),
        ({"task.status": "ok"}, "'draft' or 'approved'"),
        ({"task.start_step": "lamb"}, "did you mean 'lamp'"),
        ({"task.complete_message": ABSENT}, "'complete_message' is missing"),
        ({"state": {}}, "'state' is empty"),
        ({"state.Bad": {"type": "string", "description": "x"}}, "'Bad' must be lower-case"),
        ({"state.lit.type": "flag"}, "'boolean', 'integer', 'number' or 'string'"),
        ({"state.lit.initial": None}, "YAML reads this as null"),
        ({"state.seconds.initial": True}, "is of type integer"),
        ({"state.seconds.initial": 1.0}, "is of type integer"),
        ({"state.watts.initial": float("nan")}, "is of type number"),
        ({"state.ask.initial": False}, "put it in quotes"),
        ({"steps": []}, "'steps' is empty"),
        ({"steps.1.id": "lamp"}, "two steps are called 'lamp'"),
        ({"steps.0.next": None}, "no step's 'next' leads to 'warm'"),
        ({"steps.1.next": "lamp"}, "leads back to 'lamp'"),
        ({"steps.0.next": "cool"}, "no step is called 'cool'"),
        ({"steps.0.reads": ["volts"]}, "no state field is called 'volts'"),
        ({"steps.0.writes": ["lit", "lit"]}, "'lit' is given twice"),
        ({"steps.0.writes": []}, "'writes' is empty"),
        ({"steps.0.voice": ABSENT}, "'voice' is missing"),
        ({"steps.0.voice.tools": ["workflow__commit"]}, "'current_view', 'clock__now' or 'clock__timer'"),
        ({"steps.0.voice.tools": ["clock__now"] * 2}, "given twice"),
        ({"steps.0.evidence": None}, "'agent' is missing"),
        ({"steps.0.evidence.commit": {}}, "'agent' is missing"),
        ({"steps.0.evidence.pattern": True}, "'pattern' must be text"),
        ({"steps.0.evidence.pattern": "("}, "not a regular expression"),
        ({"steps.0.evidence.consecutive": 0}, "greater than or equal to 1"),
        ({"steps.0.evidence.commit": {"lit": False}}, "does not satisfy complete_when"),
        ({"steps.0.evidence.commit": {"lit": True, "warm": True}}, "'warm' is not among this step's writes"),
        ({"steps.0.complete_when": {}}, "'complete_when' is empty"),
        ({"steps.0.complete_when": {"lit": 1}}, "is of type boolean"),
        ({"state.lit.initial": True}, "a field of this step's own"),
        ({"steps.0.writes": ["lit", "warm"]}, "a field of this step's own"),
        ({"steps.0.state_on_skip": {"warm": True}}, "not among this step's writes"),
        ({"steps.0.complete_on_skip": 1}, "valid boolean"),
        ({"steps.0.finish_on_complete": True}, "only the last step"),
        ({"steps.0.trigger.function": "rag_lookup"}, "'current_view' or 'clock__timer'"),
        ({"steps.0.trigger.interval_s": 0}, "greater than 0"),
        ({"steps.0.trigger.interval_s": True}, "a number of seconds"),
        ({"steps.0.trigger.interval_s": float("inf")}, "finite"),
        ({"steps.0.trigger.result_field": "answer"}, "is text, not 'answer'"),
        ({QUESTION: "x" * 501}, "1 to 500 characters"),
        ({QUESTION: ABSENT}, "1 to 500 characters"),
        ({QUESTION: "$state.seconds"}, "needs a field of type string"),
        ({DURATION: 300.0}, "whole number of seconds"),
        ({DURATION: True}, "whole number of seconds"),
        ({DURATION: "$state.watts"}, "not among this step's reads and writes"),
        ({"steps.1.trigger.arguments.started_at_us": 1}, "takes only 'duration_s', not 'started_at_us'"),
        ({"steps.1.trigger.result_field": "text"}, "elapsed_s, remaining_s or expired"),
    ],
)
def test_an_invalid_guide_is_refused_with_its_line_and_cause(changes, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{re.escape(cause)}"):
        make_guide(changes)


def test_the_line_is_that_of_the_value():
    text = guide_text({DURATION: 0})
    line = next(i for i, row in enumerate(text.splitlines(), 1) if "duration_s" in row)
    with pytest.raises(InputError, match=f"line {line}:"):
        parse_procedure(text)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("version: 2\n  version: 3", "'version' is given twice"),
        ("<<: {version: 1}\n  version: 2", "'version' is given twice, here and through a merge"),
        ("<<: [{version: 1}, {version: 2}]", "through a merge"),
        ("<<: {version: 1}\n  <<: {source_session: a}", "'<<' is given twice"),
        ("version: 2\n  on: 1", "does not read the key 'on' as text"),
    ],
)
def test_no_key_silently_replaces_another(keys, cause):
    with pytest.raises(InputError, match=cause):
        parse_procedure(guide_text().replace("version: 2", keys))


@pytest.mark.parametrize(
    "changes",
    [
        {"task.source_session": "an-older-packet"},
        {"steps.0.trigger.interval_s": "1.5"},
        {"state.watts.initial": 40},
        {"steps": GUIDE["steps"][::-1]},
        OBSERVED,
        OBSERVED | {"steps.0.evidence": None},
    ],
)
def test_what_upstream_accepts_loads_in_the_order_of_its_chain(changes):
    assert make_guide(changes).procedure.ids == ("lamp", "warm")


def test_a_merge_that_overrides_nothing_is_fine():
    assert parse_procedure(guide_text().replace("version: 2", "<<: {version: 7}")).guide.version == 7


def test_a_guide_is_selected_by_its_whole_name_or_id_in_any_case(tmp_path):
    path = write_guide(tmp_path / "deep/er/a.guide.yml")
    (tmp_path / "broken.guide.yaml").write_text("schema_version: 1\n")
    write_guide(tmp_path / "not_a_guide.yaml")
    for name in ("Lamp Check", " lamp check ", "LAMP-CHECK"):
        assert load_task(name, tmp_path).sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    with pytest.raises(InputError, match=r"called 'Lamp'.*broken.guide.yaml, line 1"):
        load_task("Lamp", tmp_path)
    with pytest.raises(InputError, match="no task is given"):
        load_task(" ", tmp_path)
    write_guide(tmp_path / "b.guide.yaml", {"task.status": "draft"})
    with pytest.raises(InputError, match="ambiguous"):
        load_task("lamp check", tmp_path)


def test_links_and_huge_files_are_refused(tmp_path):
    (tmp_path / "guides").mkdir()
    (tmp_path / "guides/a.guide.yaml").symlink_to(write_guide(tmp_path / "a.guide.yaml"))
    (tmp_path / "guides/b.guide.yaml").write_text(guide_text() + "#" * 1_000_000)
    with pytest.raises(InputError, match=r"not a link.*larger than 1,000,000 bytes"):
        load_task("Any", tmp_path / "guides")


def test_a_local_guide_comes_before_the_shipped_one_even_if_it_is_broken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_task("tea making").procedure.ids == ("label", "boil", "pour", "steep")
    path = write_guide(tmp_path / "guides/mine.guide.yaml", {"task.id": "tea_making"})
    assert load_task("tea_making").path == path
    write_guide(path, {"task.id": "tea_making", "task.version": 0})
    with pytest.raises(InputError, match="'version'"):
        load_task("tea_making")


def test_a_draft_can_be_checked_but_not_run_and_a_profile_names_the_folder(tmp_path):
    write_guide(tmp_path / "mine/a.guide.yaml", {"task.status": "draft"})
    (profile := tmp_path / "p.yaml").write_text("format: 1\nbase: test\nreplay: {guides: mine}\n")
    [checked] = json_lines("check", "Lamp Check", "--profile", profile)
    assert not checked["approved"] and [step["after"] for step in checked["steps"]] == [[], ["lamp"]]
    done = procagent("run", "Lamp Check", "--profile", profile)
    assert done.returncode == 2 and "this guide is a draft" in done.stderr


def test_upstreams_guides_load_and_its_older_format_is_refused_by_name(data):
    folder = data / "guides"
    for name, steps in (("Tea Making", 4), ("indicator_check", 2), ("Fit Adapter", 1)):
        assert len(load_task(name, folder).procedure.steps) == steps
    with pytest.raises(InputError, match="older workflow format"):
        load_task(folder / "references/older-format.yaml")
