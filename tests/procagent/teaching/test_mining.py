"""From labelled takes to counters, guards and phases, and from there to a guide."""

import pytest

from procagent.datasets.step_files import Span
from procagent.teaching.approval import approve
from procagent.teaching.export import export
from procagent.teaching.findings import Remark, Take
from procagent.teaching.takes import load_takes
from procagent.teaching.teacher import teach
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model import rules
from procagent_fsm.model.hypothesis import hypothesis_of
from procagent_runtime.errors import InputError
from tests.helpers.guides import write_guide
from tests.helpers.support import chain, make_task

WORDS = {"t": "take a bolt", "b": "drive the bolt home", "s": "seat the bolt", "l": "close the lid", "w": "wipe"}
WORDS |= {"x": "sneeze", "o": "oil the hinge", "p": "paint", "m": "mix", "h": "heat"}
SECONDS = {"t": 1, "s": 2, "b": 15}


@pytest.fixture
def taught(tmp_path, profile):
    def run(*scripts, narration=None):
        takes = []
        for i, script in enumerate(scripts):
            spans, t_s = [], 0
            for word in script:
                spans.append(Span(t_s, t_s := t_s + SECONDS.get(word, 8), WORDS.get(word, word)))
            takes.append(Take(f"take{i}", tmp_path / f"take{i}.csv", labels=tuple(spans), narration=narration))
        teach(takes, "Sample", tmp_path / "out", profile, 8, 0)
        run.review = (tmp_path / "out/review.html").read_text()
        return load_task(tmp_path / "out")

    return run


def is_legal(task, script):
    procedure = task.procedure
    hypothesis = hypothesis_of(procedure, tuple(procedure.labelled(WORDS.get(word, word)) for word in script))
    return not hypothesis.faults and not rules.short_of_count(procedure, hypothesis.progress.counts)


def test_a_repeated_group_is_mined_through_missing_wrong_and_stray_labels(taught):
    clean = ["tsbtsbtsbl", "otbtbtbl", "tsbtsbtsbl", "otsbtsbtsbl", "tbtbtbl", "tsbtsbtsbl", "otsbtsbtsbl"]
    task = taught(*clean, "tbtbl", "tsbxtsbtsbl", "ltbtbtb")
    steps = {step.title: step for step in task.procedure.steps}
    assert [(title, step.count, step.optional, step.minor) for title, step in steps.items()] == [
        ("oil the hinge", 1, True, False),
        ("take a bolt", 3, False, True),
        ("drive the bolt home", 3, False, False),
        ("close the lid", 1, False, False),
    ]
    assert steps["drive the bolt home"].aliases == ("seat the bolt", "drive the bolt home")
    assert [script for script in ("tbtbtbl", "otbtbtbl", "tbtbl", "tttbbbl", "tbtbltb") if is_legal(task, script)] == [
        "tbtbtbl",
        "otbtbtbl",
    ]
    assert task.fit.durations[steps["drive the bolt home"].id].median_s == pytest.approx(16, abs=1.5)
    for doubt in ("sneeze&#39; was left out", "falls short of its count in take7", "done before", "8 of 10"):
        assert doubt in taught.review


def test_steps_that_swap_are_free_and_get_a_phase_of_their_own(taught):
    task = taught("wpol", "wopl", "wpol")
    assert (
        is_legal(task, "wopl") and is_legal(task, "wpol") and not is_legal(task, "pwol") and not is_legal(task, "wplo")
    )
    assert [step.phase for step in task.procedure.steps] == [0, 1, 1, 1]


def test_a_step_that_returns_between_others_and_one_done_back_to_back_are_counted(taught):
    task = taught("mmmhwhl", "mmmhwhl", "mmmhwhl")
    assert [script for script in ("mmmhwhl", "mmhwhl", "mmmhhwl", "mmmwhhl") if is_legal(task, script)] == ["mmmhwhl"]


def test_an_order_that_looks_like_chance_is_freed_and_flagged(taught):
    salt, oil, egg, stir = "add salt", "add oil", "crack an egg", "stir"
    task = taught([egg, salt, oil, stir], [salt, oil, egg, stir], [salt, egg, oil, stir])
    assert is_legal(task, [oil, salt, egg, stir]) and not is_legal(task, [salt, oil, stir, egg])
    assert "looks like chance" in taught.review


def test_other_words_for_a_step_are_merged_but_never_left_and_right(taught):
    task = taught(
        ["Close_the_lid", "rub left thumb"], ["shut the lid", "rub right thumb"], ["close the lid", "rub left thumb"]
    )
    assert task.procedure.steps[0].aliases == ("Close_the_lid", "shut the lid")
    assert len(task.procedure.steps) == 3


def test_any_label_stays_text_and_every_id_is_its_own(taught):
    labels = [
        "<script>alert(1)</script>",
        "no",
        "42",
        "a: b # c",
        "Öl einfüllen\u2028jetzt",
        "and",
        "'",
        "x " * 300,
        "step",
    ]
    task = taught(labels, labels)
    assert [step.aliases[0] for step in task.procedure.steps] == [label.strip() for label in labels]
    assert "<script>" not in taught.review and is_legal(task, labels)


def test_knowledge_is_the_narrators_own_words_with_where_they_were_said(taught):
    said = (Remark(1, 5, "Now wipe it until it shines. Avoid wet cloths."), Remark(9, 11, "Thanks for watching!"))
    task = taught("wl", narration=said)
    wipe, lid = (step.knowledge for step in task.procedure.steps)
    assert (wipe.how, wipe.done_when, wipe.mistakes, lid.how) == (
        "Wipe it until it shines.",
        "It shines.",
        ("Wet cloths.",),
        "",
    )
    assert "It shines.  # take0 at 0:01" in task.source


def test_the_ikea_labels_give_the_papers_graph(data, tmp_path, profile):
    teach(load_takes([data / "ikea_asm"], "", "coffee", ""), "Table", tmp_path, profile, 8, 0)
    procedure = load_task(tmp_path).procedure
    way = [procedure.ids[step] for step in rules.plan(procedure, rules.Progress.start(procedure).counts)]
    assert way == ["pick_up_leg", "spin_leg"] * 4 + ["flip_table", "pick_up_shelf", "attach_shelf_to_table"]
    assert [procedure.step(name).phase for name in ("spin_leg", "flip_table", "pick_up_shelf")] == [0, 0, 1]
    with pytest.raises(InputError, match="choose one kind with --furniture: Kallax_Shelf_Drawer, "):
        load_takes([data / "ikea_asm"], "", "lack", "")


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_approval_changes_one_word_of_a_task_or_a_guide(taught, tmp_path, encoding, newline):
    for path in (taught("wl").path, write_guide(tmp_path / "a.guide.yaml", {"task.status": "draft"})):
        path.write_text(f"# status: draft, für später\n{path.read_text()}", encoding, newline=newline)
        before = load_task(path)
        approve(before)
        head, _, tail = before.source.rpartition("status: draft")
        assert load_task(path).source == f"{head}status: approved{tail}" and not before.procedure.approved


def test_a_linear_task_is_exported_as_a_draft_guide(taught):
    guide = parse_procedure(export(taught("tbtbl", "tbtbl"))[0])
    assert [step.title for step in guide.steps][2:] == [
        "Take a bolt (2 of 2)",
        "Drive the bolt home (2 of 2)",
        "Close the lid",
    ]
    assert (
        not guide.approved
        and guide.steps[0].evidence.matches_pattern("ready")
        and not guide.steps[0].evidence.matches_pattern("not ready")
    )
    text, [blocked, _] = export(load_task("french_press"))
    assert "heat_water" in blocked and parse_procedure(text).steps[5].evidence.trigger.duration_s == 240
    with pytest.raises(InputError, match="'b' and 'c' may come in either order"):
        export(make_task(*chain("a", "b"), {"id": "c", "after": ["a"]}))
