"""The Run place in a real browser, with the test in the place of the console node."""

import queue

import pytest
from playwright.sync_api import expect

from procagent_console.views.scene import Scene
from procagent_console.web import page_parts
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task_lookup import load_task
from tests.helpers.browser import DESK, PHONE, check_screen, chromium, visit
from tests.helpers.console import IDLE, console

both_widths = pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
QUESTION = {"id": "7", "text": "I have not seen you seat the gasket. Did you fit the cover without it?"}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def site(tmp_path):
    with console(tmp_path) as site:
        yield site


def show_run(site, task, *controls):
    """Shows the state that those controls lead to."""
    run, scene = Run(task, Tracking(), (0.0,) * len(task.procedure.steps)), Scene()
    run.tick(1.0)
    for name, *arguments in controls:
        getattr(run, name)(*arguments)
    scene.begin(task.procedure)
    scene.status, scene.state, scene.countdowns = "running", run.state(), run.countdowns()
    site.pages.show("run", page_parts.run_view(scene))
    site.pages.show("station", IDLE | {"tasks": None})
    if step := scene.headline().step:
        site.pages.show("reference", page_parts.reference_view("run", str(task.path), step))


def show_bolts(site):
    controls = [("give_value", "P-1042"), ("give_value", "sealant"), ("answer", 0, True), ("next",), ("next",)]
    show_run(site, load_task("pump_cover").without_camera(), *controls)


def sent(site, page):
    """What the page has asked for since the last call."""
    page.wait_for_timeout(250)
    requests = []
    while not site.requests.empty():
        requests.append(site.requests.get())
    return [getattr(one, "control", None) or getattr(one, "text", one.type) for one in requests]


@both_widths
def test_a_step_shows_its_tools_limits_and_deadline_and_takes_a_value(site, browser, size):
    show_bolts(site)
    with visit(browser, site.url, **size) as page:
        field = page.get_by_label("Value: from 9 Nm to 11 Nm")
        expect(page.locator("#needs")).to_contain_text("the torque driver")
        expect(page.locator("#status")).to_have_text("On your word")
        for part in (field, page.locator("#title"), *page.locator("#controls button").all()):
            expect(part).to_be_in_viewport(ratio=1)
        check_screen(page, "run_value")
        field.fill("10.2")
        field.press("Enter")
        request = site.requests.get(timeout=10)
        assert (request.step, request.text) == ("tighten_bolt", "10.2")


@both_widths
def test_a_question_stands_above_all_else_and_advice_can_be_seen(site, browser, size):
    show_bolts(site)
    with visit(browser, site.url, **size) as page:
        page.locator("#words").scroll_into_view_if_needed()
        site.pages.show("question", QUESTION)
        for part in ("#question", "#yes", "#no"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.evaluate("scrollTo(0, 0)")
        check_screen(page, "run_question")
        page.get_by_role("button", name="Yes").click()
        assert site.requests.get(timeout=10).question == "7"
        page.locator("#words").scroll_into_view_if_needed()
        site.pages.show("question", None)
        site.pages.show("advice", "Take the cover off, seat the gasket, and fit the cover again.")
        expect(page.locator("#advice")).to_be_in_viewport(ratio=1)
        expect(page.locator("#asking")).to_be_hidden()
        site.pages.show("trouble", [{"urgent": True, "text": "I cut my hand"}])
        check_screen(page, "run_advice")
        page.get_by_role("link", name="History").click()
        expect(page.locator("#trouble")).to_be_in_viewport()


def test_keys_pedals_scanners_and_double_clicks_each_do_one_thing(site, browser):
    show_run(site, load_task("pump_cover").without_camera())
    with visit(browser, site.url, **DESK) as page:
        page.locator("#words").fill("how tight?")
        page.get_by_role("button", name="Send").click()
        page.keyboard.type("up next", delay=120)
        assert sent(site, page) == ["how tight?"]
        for key in ("PageDown", "F4", "PageUp", "F2", "F8"):  # even from within the box
            page.keyboard.press(key)
        assert sent(site, page) == ["done", "skip", "undo", "pause", "help"]
        expect(page.locator("#words")).to_have_value("up next")
        page.keyboard.press("Escape")
        page.keyboard.type("PUX-1042\n")
        assert sent(site, page) == ["PUX-1042"]
        page.keyboard.press("x")
        assert sent(site, page) == ["done"]
        page.get_by_role("button", name="Undo").dblclick()
        assert sent(site, page) == ["undo"]
        site.pages.show("question", QUESTION)
        expect(page.locator("#yes")).to_be_visible()
        page.wait_for_timeout(700)
        page.keyboard.press("PageDown")
        assert sent(site, page) == ["yes"]


@both_widths
def test_the_start_takes_a_scanned_operator_and_serial_number(site, browser, size):
    site.pages.show("station", IDLE | {"tasks": None, "loading": ["agent"]})
    with visit(browser, site.url, **size) as page:
        expect(page.get_by_text("The station is getting ready")).to_be_visible()
        check_screen(page, "run_loading")
        site.pages.show("station", IDLE)
        expect(page.get_by_text("No task is ready")).to_be_visible()
        site.pages.show("station", IDLE | {"tasks": [page_parts.task_view("key", load_task("pump_cover"), "")]})
        expect(page.get_by_role("button", name="Pump")).to_be_visible()
        page.get_by_label("Your name or badge").focus()
        page.keyboard.type("B-17\nP-1042\n")
        check_screen(page, "run_start")
        assert site.requests.empty()
        page.keyboard.press("Enter")
        request = site.requests.get(timeout=10)
        assert (request.task, request.operator, request.serial) == ("key", "B-17", "P-1042")


def test_the_operators_address_shows_no_other_place_and_a_lost_station_is_said(tmp_path, browser):
    with console(tmp_path) as site:
        page = browser.new_page(**PHONE)
        page.goto(site.operators_url + "#tasks")
        expect(page.locator("#choose")).to_be_visible()
        expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator("#status")).to_have_text("Not connected")
    expect(page.locator("#notice")).to_contain_text("cannot be reached")
    check_screen(page, "run_failed")
    page.close()
    with pytest.raises(queue.Empty):
        site.requests.get_nowait()


def test_the_conversation_is_at_its_end_after_a_visit_to_another_place(site, browser):
    lines = [{"number": i, "who": "agent", "kind": "", "text": f"Line {i}.", "source": ""} for i in range(80)]
    show_bolts(site)
    with visit(browser, site.url) as page:
        site.pages.show("talk", lines[:40])
        expect(page.get_by_text("Line 39.")).to_be_in_viewport()
        page.get_by_role("link", name="History").click()
        site.pages.show("talk", lines)
        expect(page.get_by_text("Line 79.")).to_be_attached()
        page.get_by_role("link", name="Run", exact=True).click()
        expect(page.get_by_text("Line 79.")).to_be_in_viewport()
