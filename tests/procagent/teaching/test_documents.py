"""Tasks from written instructions."""

import shutil
from itertools import pairwise

import pytest
import yaml

from procagent.teaching.documents import teacher
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.rules import prerequisites
from procagent_runtime.errors import InputError
from tests.helpers import documents
from tests.helpers.desk import Desk
from tests.helpers.documents import STEPS
from tests.helpers.support import json_lines, procagent

LIMITS = {"number": "Nm", "at_least": 14, "at_most": 16}


@pytest.fixture
def teach(tmp_path, profile):
    def run(document, out="task", force=False):
        if isinstance(document, str):
            (tmp_path / "lid.md").write_text(document)
        path = tmp_path / "lid.md" if isinstance(document, str) else document
        return teacher.teach(path, "", tmp_path / out, force, teacher.Fitting([], profile, None, 0))

    return run


def steps_in(folder):
    phases = yaml.safe_load((folder / "task.yaml").read_text())["phases"]
    return [step for phase in phases for step in phase["steps"]]


def edit(folder, old, new):
    text = (folder / "task.yaml").read_text()
    assert old in text
    (folder / "task.yaml").write_text(text.replace(old, new))


def test_one_instruction_gives_the_same_steps_in_every_format_and_as_a_scan(tmp_path, teach):
    page = documents.html(documents.markdown())
    for name, text in (("a.md", documents.markdown()), ("a.html", page), ("a.txt", documents.plain_text())):
        (tmp_path / name).write_text(text, newline="")
    documents.word().save(tmp_path / "a.docx")
    documents.print_to_pdf({tmp_path / "a.pdf": page})
    documents.scan(tmp_path / "a.pdf", tmp_path / "scan.pdf")
    found = {}
    for name in ("a.md", "a.html", "a.txt", "a.docx", "a.pdf", "scan.pdf"):
        teach(tmp_path / name, f"{name}.task")
        found[name] = [step | {"source": ""} for step in steps_in(tmp_path / f"{name}.task")]
        assert found[name] == found["a.md"], name
    _, gasket, sealant, lid, nuts, wait = found["a.md"]
    assert [step["how"] for step in found["a.md"]] == STEPS
    assert (gasket["warnings"], gasket["parts"]) == (["Never stretch the gasket."], ["Gasket"])
    assert sealant["warnings"] == ["Sealant irritates skin. Wear gloves."]
    assert lid["deadline"] == {"after": sealant["id"], "within_s": 300}
    assert (nuts["evidence"], wait["evidence"]) == (LIMITS, {"timer_s": 1200})
    assert steps_in(tmp_path / "a.pdf.task")[-1]["source"] == "step 6, page 2"


@pytest.mark.parametrize(
    "text",
    [
        "This is how we seal it. First, clean the flange. It must be dry.\n\nThen fit the lid. Make sure it is level.",
        "| Step | Action | Tool |\n|-|-|-|\n| 1 | Clean the flange | Cloth |\n| 2 | Fit the lid | |",
        "# Lid\n## Contents\n1. Scope\n2. Work\n## Step 1: Clean the flange\nGently.\n## Step 2: Fit the lid\n",
        "# Lid\n## Tool change\n1. Clean the flange.\n\n> **WARNING**\n>\n> - Hot.\n\n2. Fit the lid.\n"
        "## Old way (superseded)\n1. Glue it.",
        "1\\. Scope\n\nThe lid.\n\n2\\. Procedure\n\n2.1 Clean the flange.\n\n2.2 Fit the lid.",
    ],
)
def test_steps_are_found_in_prose_tables_headings_and_typed_numbers(tmp_path, teach, text):
    teach(text)
    assert [step["title"] for step in steps_in(tmp_path / "task")] == ["clean the flange", "fit the lid"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "Weigh out 250 \N{PLUS-MINUS SIGN} 5 g of resin.",
            {"evidence": {"number": "g", "at_least": 245, "at_most": 255}},
        ),
        ("Check for at least 2.5 bar.", {"evidence": {"number": "bar", "at_least": 2.5}}),
        ("Check that it weighs 1,250 to 1,300 kg.", {"evidence": {"word": True}}),
        ("Check that it does not drop below 4 bar.", {"evidence": {"number": "bar", "at_least": 4}}),
        ("Using a 5-25 Nm wrench, tighten it to 12 Nm.", {"evidence": {"word": True}}),
        ("Check it, and reject it if it shows at least 5 bar.", {"evidence": {"word": True}}),
        ("Wait no more than 5 minutes.", {"evidence": {"word": True}}),
        ("Record the serial number.", {"evidence": {"serial": True}}),
        ("Bake for 10-15 minutes.", {"evidence": {"word": True}}),
        ("Let it cool for 5 minutes, then cut it.", {"evidence": {"word": True}}),
        ("Screw in a leg. Do this four times.", {"count": 4}),
        ("If it has a guard, refit the guard.", {"optional": True, "title": "refit the guard"}),
        ("Open the tap. If it leaks, close it.", {"how": "Open the tap.", "recovery": "If it leaks, close it."}),
        ("Open the box. DANGER: It is live.", {"warnings": ["It is live."], "acknowledge": True}),
    ],
)
def test_what_a_step_says_becomes_its_fields(tmp_path, teach, text, fields):
    teach(f"## Method\n1. Clear the bench.\n2. {text}")
    assert fields.items() <= steps_in(tmp_path / "task")[1].items()


def test_the_numbers_in_a_steps_heading_or_columns_are_kept(tmp_path, teach):
    table = "| Step | Action | Torque (Nm) | Min | Max | Unit |\n|-|-|-|-|-|-|\n"
    table += "| 1 | Tighten it | 14-16 |\n| 2 | Measure it | | 1 | 2 | mm |"
    teach(f"# Lid\n{table}\n## Step 3: Wait 2 minutes\nThe lamp goes out.")
    gap = {"number": "mm", "at_least": 1, "at_most": 2}
    assert [step["evidence"] for step in steps_in(tmp_path / "task")] == [LIMITS, gap, {"timer_s": 120}]


def test_the_review_shows_the_source_and_what_is_in_no_step_as_text(tmp_path, teach):
    (tmp_path / "lid.png").write_bytes(documents.png())
    teach("## Method\n1. Fit the &lt;b&gt; lid. ![](lid.png)\n2. Repeat step 1.\n## Notes\nKeep it {{dry}} &lt;i&gt;.")
    page = (tmp_path / "task/review.html").read_text()
    assert "Fit the &lt;b&gt; lid. <cite>line 2</cite>" in page and "&lt;i&gt;. <cite>line 5" in page
    assert (
        "It repeats or goes back" in page
        and (tmp_path / "task/images" / steps_in(tmp_path / "task")[0]["picture"]).exists()
    )


def test_a_document_with_no_procedure_is_refused_and_nothing_is_written(tmp_path, teach):
    with pytest.raises(InputError, match="no procedure was found"):
        teach("# Minutes\n1. The budget was approved.\n2. Sales are up.")
    assert not (tmp_path / "task").exists()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which bin is the gasket in?", "Gasket: bin D7."),
        ("how many flange nuts?", "Flange nut: quantity 6."),
        ("what's the torque?", "between 14 and 16"),
        ("what pressure does it take?", "I do not know"),
    ],
)
def test_answers_come_from_the_whole_document_but_not_from_its_history(tmp_path, teach, question, answer):
    teach(documents.markdown())
    assert answer in Desk(load_task(tmp_path / "task")).say(question)


def test_how_long_means_this_step(tmp_path, teach):
    teach("## Method\n1. Stir for 2 minutes.\n2. Bake for 40 minutes.\n3. Chill for 3 hours.")
    desk = Desk(load_task(tmp_path / "task"))
    assert desk.says("next", "how long?").endswith("Say next when you have. Bake for 40 minutes.")


def test_a_revision_keeps_the_authors_edits_lists_the_changes_and_is_a_draft_again(tmp_path, teach):
    teach(documents.markdown())
    folder, before = tmp_path / "task", steps_in(tmp_path / "task")
    edit(folder, "status: draft", "status: approved  # by the line lead")
    edit(folder, "title: clean the flange with a dry cloth", "title: wipe the flange  # as we say here")
    edit(folder, "at_most: 16", "at_most: 15")
    edit(
        folder, "      - id: wait", "      - {id: sign, title: sign the card, evidence: {word: true}}\n      - id: wait"
    )
    revised = [STEPS[0], "Blow out the groove.", STEPS[1], STEPS[3], STEPS[4].replace("16", "18"), STEPS[5]]
    (tmp_path / "lid rev C.md").write_text(documents.markdown(revised))
    taught, after = teach(tmp_path / "lid rev C.md"), steps_in(folder)
    ids = [step["id"] for step in before]
    assert [step["id"] for step in after] == [ids[0], "blow_groove", ids[1], ids[3], ids[4], "sign", ids[5]]
    assert [step.get("after") for step in after[1:4]] == [[ids[0]], ["blow_groove"], [ids[1]]]
    assert "wipe the flange  # as we say here" in (folder / "task.yaml").read_text()
    assert after[4]["evidence"] == LIMITS | {"at_most": 18}
    changes = "\n".join(taught.changes)
    assert "Removed: spread a thin bead" in changes and "Added: Blow out" in changes and "at_most 15" in changes
    task = load_task(folder)
    assert (task.procedure.version, task.procedure.approved) == (2, False)
    assert [path.name for path in task.notes] == ["lid rev C.md"] and (folder / "versions/1/lid.md").exists()
    assert "at_most: 15" in (folder / "versions/1/task.yaml").read_text()
    with pytest.raises(InputError, match="this very document"):
        teach(tmp_path / "lid rev C.md")


@pytest.mark.parametrize("order", ["ABXCD", "ACBD", "XABCD", "ACD", "DABC", "ABCDB"])
def test_after_a_revision_each_step_waits_for_all_before_it_around_the_authors_own(tmp_path, teach, order):
    said = {"A": "Open the box", "B": "Fit a seal", "C": "Tighten both bolts", "D": "Sign this card", "X": "Grease it"}
    teach("".join(f"1. {said[letter]}.\n" for letter in "ABCD"))
    folder, mine = tmp_path / "task", "{id: mine, title: call us, after: [fit_seal], evidence: {word: true}}"
    edit(folder, "after: [fit_seal]", "after: [mine]")
    edit(folder, "      - id: tighten", f"      # my own\n      - {mine}\n      - id: tighten")
    edit(folder, "open_box", "unpack")
    (folder / "lid.md").write_text("My notes.")
    teach("".join(f"1. {said[letter]}.\n" for letter in order))
    procedure = load_task(folder).procedure
    drafted = [i for i, step in enumerate(procedure.steps) if step.id != "mine"]
    assert [procedure.steps[i].knowledge.how for i in drafted] == [f"{said[letter]}." for letter in order]
    assert all(a in prerequisites(procedure, b) for a, b in pairwise(drafted)) and {"mine", "unpack"} < {*procedure.ids}
    assert "# my own" in (folder / "task.yaml").read_text()
    assert (folder / "versions/2/replaced/lid.md").read_text() == "My notes."


def test_the_command_teaches_an_answer_has_its_source_and_check_names_an_unreadable_file(tmp_path):
    documents.word().save(tmp_path / "lid.docx")
    [taught] = json_lines("teach", tmp_path / "lid.docx", "--out", tmp_path / "task")
    assert (taught["steps"], taught["version"]) == (len(STEPS), 1)
    answer = json_lines("rehearse", tmp_path / "task", input="where are the flange nuts?")[-1]
    assert answer["text"] == "Flange nut: bin E3." and answer["source"].startswith("lid.docx, Parts, paragraph")
    (tmp_path / "task/old.doc").write_text("words")
    assert "old.doc: a .doc file cannot be read" in procagent("check", tmp_path / "task").stderr


def test_takes_give_a_documents_steps_their_look_which_outlasts_a_revision(tmp_path, shapes):
    document, out = tmp_path / "shapes.md", tmp_path / "task"
    document.write_text("## Method\n1. Show the disc.\n2. Show the triangle.\n3. Show the square.\n4. Sign the card.")
    takes = [shutil.copy(path, tmp_path) for take in shapes.takes for path in (take, take.with_suffix(".csv"))]
    json_lines("teach", document, *takes[::2], "--out", out, "--no-verify")
    page = (out / "review.html").read_text()
    assert (
        "No take shows the step to sign the card" in page
        and "show the square comes before the step to show the" in page
    )
    assert ["evidence" in step for step in steps_in(out)] == [False, False, False, True]
    document.write_text("## Method\n1. Show the disc.\n2. Show the big square.\n3. Sign the card.\n4. Pack it up.")
    json_lines("teach", document, "--out", out)
    assert ["evidence" in step for step in steps_in(out)] == [False, True, True, True]
    lines = json_lines("track", out, takes[0], "--no-verify")
    assert [line["step"] for line in lines if line["kind"] == "step"] == ["show_disc"]


def test_warnings_and_limits_are_found_in_any_cell_of_a_steps_row(tmp_path, teach):
    teach(
        "| Step | Instruction | Specification | Remarks |\n|-|-|-|-|\n"
        "| 1 | Open the valve. DANGER: Hot steam can kill. | | |\n"
        "| 2 | Measure the gap. | 0.10-0.25 mm | CAUTION: The edge is sharp. |\n"
        "| 3 | Torque the bolts and record the value. | 9.5 \u00b1 0.5 Nm | |\n"
        "| 4 | Fit the hose and tighten the clamp. | 10-12 mm | |\n"
        "| 5 | Apply sealant and wait 20 seconds. | | |\n"
        "| 6 | CAUTION: Hot surface. Tighten the screw to 4-5 Nm. | | Safety-glasses |\n"
        "| 7 | Important: Close the lid. | | |\n"
    )
    valve, gap, bolts, hose, _, screw, lid = steps_in(tmp_path / "task")
    assert (screw["warnings"], screw["evidence"]["at_most"]) == (["Hot surface."], 5) and "Close the lid" in lid["how"]
    assert (valve["how"], valve["warnings"], valve["acknowledge"]) == ("Open the valve.", ["Hot steam can kill."], True)
    assert gap["warnings"] == ["The edge is sharp."]
    assert gap["evidence"] == {"number": "mm", "at_least": 0.1, "at_most": 0.25}
    assert (bolts["evidence"], hose["evidence"]) == ({"number": "Nm", "at_least": 9, "at_most": 10}, {"word": True})
    review = (tmp_path / "task/review.html").read_text()
    assert "read out but not checked" in review and "Its wait is not timed" in review
