"""The Tasks place in a real browser, with the real commands."""

import json
import shutil
import time

import psutil
import pytest
from playwright.sync_api import expect

from procagent_console.web.jobs import Jobs
from procagent_fsm.formats.review import Review
from procagent_fsm.formats.task import read_task
from procagent_runtime.io.images import encode_jpeg
from tests.helpers import documents
from tests.helpers.browser import DESK, PHONE, check_screen, chromium, visit
from tests.helpers.console import IDLE, console
from tests.helpers.support import chain, film, task_text, write_take


class UnverifiedJobs(Jobs):
    """Measuring the vision model would take most of the time, and is tested with the commands."""

    def start(self, key, title, words, then):
        return super().start(key, title, [*words, "--no-verify"], then)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def press(page, *labels):
    for label in labels:
        page.get_by_role("button", name=label, exact=True).click()


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def open_tasks(page, fragment=""):
    page.evaluate("(hash) => location.hash = hash", f"#tasks{fragment}")


def create(page, name):
    open_tasks(page)
    box(page, "Name of the task").fill(name)
    press(page, "Create task")
    expect(page.get_by_text("Nothing yet")).to_be_visible()


def check_both_widths(page, name):
    for size in (PHONE, DESK):
        page.set_viewport_size(size["viewport"])
        check_screen(page, f"tasks_{name}")


def rehearsals():
    children = psutil.Process().children()
    return [child for child in children if child.status() != "zombie" and "rehearse" in child.cmdline()]


def test_from_a_word_file_to_an_approved_task_and_its_next_revision(browser, tmp_path):
    changed, word = [], tmp_path / "WI-204 lid.docx"
    documents.word().save(word)
    with console(tmp_path, tasks_changed=lambda: changed.append(1)) as at, visit(browser, at.url, **DESK) as page:
        open_tasks(page)
        expect(page.get_by_text("There are no tasks here yet")).to_be_visible()
        check_both_widths(page, "none")
        create(page, "Filter lid")
        page.get_by_label("Add files").set_input_files({"name": "old.doc", "mimeType": "", "buffer": b"x"})
        expect(page.get_by_text("old.doc was not added. A .doc file cannot be read.")).to_be_visible()
        page.get_by_label("Add files").set_input_files(word)
        press(page, "Teach")
        expect(page.locator("blockquote").first).to_contain_text(documents.STEPS[0], timeout=180_000)

        page.get_by_role("button", name="Tighten the nuts").click()
        expect(box(page, "Instruction")).to_have_value(documents.STEPS[4])
        box(page, "Instruction").fill("Tighten the nuts to between 14 and 17 Nm.")
        box(page, "At most").fill("12")
        press(page, "Save step")
        expect(page.get_by_text("“At least” is above “At most”")).to_be_visible()
        box(page, "At most").fill("17")
        box(page, "At most").press("Enter")
        expect(page.get_by_text("Value, 14 to 17")).to_be_visible()
        page.get_by_role("switch", name="Keep pictures").check()
        expect(page.get_by_text("Its runs keep pictures.")).to_be_visible()
        page.evaluate("scrollTo(0, 0)")
        check_both_widths(page, "document")

        page.get_by_role("link", name="Rehearse").click()
        box(page, "What the operator says").fill("next", timeout=180_000)
        press(page, "Say it")
        expect(page.get_by_role("log", name="The rehearsal")).to_contain_text("Done: Clean the flange")
        page.get_by_role("button", name="I did this: Press the gasket").click()
        expect(page.get_by_role("log", name="The rehearsal")).to_contain_text("Done: Press the gasket")
        check_both_widths(page, "rehearsal")
        assert len(rehearsals()) == 1

        page.get_by_role("link", name="Steps").click()
        press(page, "Approve", "Approve it")
        expect(page.get_by_text("Approved, version 1")).to_be_visible()
        path = at.station.tasks / "filter_lid/task.yaml"
        procedure = read_task(path).procedure
        assert (procedure.name, procedure.approved, procedure.keep) == ("Filter lid", True, ("pictures",))
        assert changed == [1] and not rehearsals()

        box(page, "Name").fill("wipe the flange")
        press(page, "Save step", "Approve", "Approve it")
        expect(page.get_by_text("Approved, version 2")).to_be_visible()

        page.get_by_role("link", name="Sources").click()
        revised = documents.markdown([*documents.STEPS[:5], "Wait 30 minutes."]).encode()
        page.get_by_label("Add files").set_input_files({"name": "lid.md", "mimeType": "", "buffer": revised})
        press(page, "Teach")
        expect(page.get_by_text("Timer, 30 min")).to_be_visible()
        expect(box(page, "Name")).to_have_value("wipe the flange")
        assert read_task(path).procedure.version == 2
        assert read_task(at.station.tasks / "drafts/filter_lid/task.yaml").procedure.version == 3
        open_tasks(page)
        expect(page.get_by_text("Version 2 in use, with a draft")).to_be_visible()
        check_both_widths(page, "list")


@pytest.mark.patient
def test_from_three_takes_to_steps_that_are_followed_by_sight(browser, tmp_path):
    for i in range(3):
        write_take(tmp_path / f"take{i + 1}.mp4", [("idle", 1), ("disc", 3 + i % 2), ("square", 3), ("idle", 1)])
    with console(tmp_path, jobs=UnverifiedJobs()) as at, visit(browser, at.url, **DESK) as page:
        create(page, "Shapes")
        page.get_by_label("Add files").set_input_files(sorted(tmp_path.glob("take*")))
        press(page, "Teach")
        expect(page.get_by_text("Being taught")).to_be_visible()
        press(page, "Cancel")
        expect(page.get_by_text("It was cancelled, and nothing was changed.")).to_be_visible()
        press(page, "Teach")
        expect(page.get_by_text("Being taught")).to_be_visible()
        page.reload()
        seen = page.get_by_role("region", name="Steps").get_by_text("Followed by sight")
        expect(seen).to_have_count(2, timeout=300_000)
        expect(page.locator(".player p")).to_be_hidden()
        check_both_widths(page, "takes")

        draft = at.station.tasks / "drafts/shapes"
        weights = (draft / "proposer.safetensors").read_bytes()
        between = page.get_by_role("slider", name="Between Disc and Square, in take1")
        between.press("ArrowRight")
        between.press("ArrowRight")
        end = page.get_by_role("slider", name="End of Square, in take1")
        end.hover()
        page.mouse.down()
        page.mouse.move(end.bounding_box()["x"] - 20, end.bounding_box()["y"])
        page.mouse.up()
        expect(page.get_by_text("Being fitted")).to_be_visible()
        expect(seen).to_have_count(2, timeout=300_000)
        disc, square = Review.read(draft).takes["take1.mp4"]
        assert disc.end_s == square.start_s == 4.2 and 6.5 < square.end_s < 7
        assert (draft / "proposer.safetensors").read_bytes() != weights

        press(page, "Add a step")  # on the operator's word, so that the camera's weights still fit
        box(page, "Name of the new step").fill("sign the sheet")
        press(page, "Add it", "Approve", "Approve it")
        expect(page.get_by_text("Approved, version 1")).to_be_visible()
        task = read_task(at.station.tasks / "shapes/task.yaml")
        assert task.procedure.ids == ("disc", "sign_the_sheet", "square") and task.fit.is_seen("square")


def test_two_editors_lose_nothing(browser, tmp_path):
    with console(tmp_path) as at, visit(browser, at.url, **DESK) as ann, visit(browser, at.url, **PHONE) as bob:
        (at.station.tasks / "lid").mkdir()
        (path := at.station.tasks / "lid/task.yaml").write_text(task_text(*chain("a", "b", evidence={"word": True})))
        approved = path.read_text()
        for page, how in ((ann, "<b>Slowly."), (bob, "Quickly.")):
            open_tasks(page, "/lid/steps")
            box(page, "Instruction").fill(how)
        box(ann, "Name").fill("open the lid")
        bob.get_by_label("Times").fill("3")
        press(ann, "Save step")
        expect(ann.get_by_text("Saved", exact=True)).to_be_visible()
        press(bob, "Save step")
        expect(bob.locator(".clash dd")).to_have_text(["<b>Slowly.", "Quickly."])
        expect(box(bob, "Instruction")).to_have_value("Quickly.")
        check_screen(bob, "tasks_clash")
        press(bob, "Keep theirs")
        expect(box(bob, "Instruction")).to_have_value("<b>Slowly.")
        step = read_task(at.station.tasks / "drafts/lid/task.yaml").procedure.steps[0]
        assert (step.title, step.knowledge.how, step.count) == ("open the lid", "<b>Slowly.", 3)
        assert path.read_text() == approved

        expect(ann.get_by_label("Times")).to_have_value("3")
        press(ann, "Approve")
        expect(ann.get_by_text("Look at their changes")).to_be_visible()
        press(ann, "I have seen them", "Approve", "Not yet")
        box(ann, "Name").fill("")
        ann.go_back()
        expect(ann.get_by_text("“Name” is empty")).to_be_visible()
        ann.wait_for_url("**/*#tasks/lid/steps")
        box(ann, "Name").fill("lift the lid")
        ann.go_back()
        expect(box(ann, "Name")).to_be_hidden()
        assert read_task(at.station.tasks / "drafts/lid/task.yaml").procedure.steps[0].title == "lift the lid"

        shutil.rmtree(at.station.tasks / "drafts"), shutil.rmtree(path.parent)
        open_tasks(bob, "/lid/sources")
        expect(bob.get_by_text("There is no such task here")).to_be_visible()
        check_screen(bob, "tasks_failed")


def write_packet(folder, seconds, narration, error=""):
    (folder / "frames").mkdir(parents=True)
    rows = []
    for i, (t_s, pixels) in enumerate(film([("disc", seconds)])[::5]):
        (folder / f"frames/{i}.jpg").write_bytes(encode_jpeg(pixels))
        rows.append({"timestamp_us": round(t_s * 1e6), "path": f"frames/{i}.jpg"})
    logs = {"frames/index": rows, "transcript": [{"text": text} for text in narration], "errors": [{"kind": error}]}
    for name, lines in logs.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    started_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1.7e9 + 60 * len(list(folder.parent.iterdir()))))
    (folder / "packet.json").write_text(json.dumps({"status": "complete", "started_at": started_at}))


def test_takes_are_recorded_played_and_discarded_and_bad_ones_are_not_ticked(browser, tmp_path):
    takes = {
        "good": (5, ["Now the disc."]),
        "short": (1, ["Oh."]),
        "silent": (5, []),
        "torn": (5, ["So"], "capture_error"),
    }
    with console(tmp_path) as at, visit(browser, at.url, **DESK) as page:

        def capture(status, packet=""):
            at.pages.show("station", IDLE | {"capture": {"status": status, "packet": packet, "problem": ""}})

        capture("waiting")
        create(page, "Disc")
        press(page, "Record a take here", "Start recording")
        assert at.requests.get(timeout=10).type == "start_capture"
        for count, (name, contents) in enumerate(takes.items(), 1):
            capture("recording", str(at.station.captures / name))
            box(page, "Type what you are doing").fill(name)
            press(page, "Add narration", "Stop recording")
            assert at.requests.get(timeout=10).text == name and at.requests.get(timeout=10).type == "stop_capture"
            write_packet(at.station.captures / name, *contents)
            capture("waiting")
            expect(page.get_by_role("checkbox", name="Recorded")).to_have_count(count)
        boxes = page.get_by_role("checkbox", name="Recorded").all()
        assert [one.is_checked() for one in boxes] == [True, False, False, False]
        assert [text.partition(":")[0] for text in page.locator(".flaw").all_inner_texts()] == [
            "Empty",
            "No narration",
            "Half made",
        ]
        page.get_by_role("button", name="Play Recorded").first.click()
        expect(page.locator(".player video")).to_have_js_property("videoWidth", 320)
        check_both_widths(page, "sources")
        page.get_by_role("button", name="Discard Recorded").last.click()
        press(page, "Discard it")
        expect(page.get_by_role("checkbox", name="Recorded")).to_have_count(3)
        assert not (at.station.captures / "torn").exists()
