"""The History place in a real browser, on real records of made-up runs."""

import csv
import json
import re
from datetime import datetime

import numpy as np
import pytest
from playwright.sync_api import expect

from procagent_fsm.records.folders import PICTURES, SOUND, LiveMark, media_path
from procagent_fsm.records.media import PictureWriter, SoundWriter
from procagent_fsm.records.pool import Pool
from procagent_fsm.records.pool_connection import pool_database
from procagent_fsm.records.run_record import Entry, ReportRow
from procagent_fsm.records.store import StationRecords
from tests.helpers.browser import DESK, PHONE, check_screen, chromium, visit
from tests.helpers.console import console
from tests.helpers.postgres import postgres
from tests.helpers.records import add_run, mistake, question
from tests.helpers.support import draw, task_text

MARKUP = "<img src=x onerror=alert(1)>"
TITLES = {"seal": "Fit the seal", "cover": "Seat the cover", "bolt": "Tighten the bolts"}
SOURCE = task_text(*({"id": step, "title": title} for step, title in TITLES.items()))


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def served(tmp_path):
    with console(tmp_path) as running:
        running.records = StationRecords(running.station.records)
        yield running
        running.records.database.close()


def add_runs(records):
    """Thirty over five days. Every fourth has a mistake, and the newest has pictures, in two files, and sound."""
    for number in range(30):
        report = (
            ReportRow("seal", "seen", 1001, 1003.5 + number % 3 / 2),
            ReportRow("cover", "seen", 1005, 1007 + number % 4 / 3),
            ReportRow("bolt", "told", 1010, 1014 + number % 6, "12.5 Nm"),
        )
        entries = [question("How tight?"), mistake()] if number % 4 == 1 else []
        who = {"operator": ("Ann", "Bo", "Chidi")[number % 3], "serial": f"P-{1000 + number}"}
        at = datetime(2025, 3, 10 + number // 6, 8 + number % 6).timestamp()
        add_run(records, f"run{number}", *entries, at=at, report=report, source=SOURCE, task_name="Pump cover", **who)
    for first_s, shape in ((1000, "disc"), (1009, "square")):
        video = PictureWriter(media_path(records.folder, "run29", PICTURES, first_s), first_s, draw(shape))
        for t_s in np.arange(first_s, first_s + 9, 0.2):
            video.add(t_s, draw(shape, t_s))
        video.close()
    sound = SoundWriter(media_path(records.folder, "run29", SOUND, 1000))
    sound.add(bytes(2 * 16000 * 18), 16000)
    sound.close()


def go(page, fragment):
    page.evaluate("fragment => { location.hash = fragment }", fragment)


def check_both(page, name):
    for size in (PHONE, DESK):
        page.set_viewport_size(size["viewport"])
        check_screen(page, f"history_{name}")


def exported(page, name):
    with page.expect_download() as saving:
        page.get_by_role("link", name=name).click()
    return saving.value.path().read_text("utf-8-sig")


def test_finding_exporting_and_plotting(browser, served):
    add_runs(served.records)
    with visit(browser, served.url, **DESK) as page:
        page.get_by_role("link", name="History").click()
        rows = page.locator("table.runs tbody tr")
        expect(rows).to_have_count(25)
        check_both(page, "runs")
        page.get_by_role("link", name="Older runs").click()
        expect(rows).to_have_count(5)
        page.get_by_role("combobox", name="Operator").select_option("Bo")
        expect(rows).to_have_count(10)
        page.get_by_label("To", exact=True).fill("2025-03-11")
        expect(rows).to_have_count(4)
        page.reload()
        expect(rows).to_have_count(4)
        lines = csv.DictReader(exported(page, "Runs (CSV)").splitlines())
        assert [line["serial"] for line in lines] == ["P-1010", "P-1007", "P-1004", "P-1001"]
        assert exported(page, "Steps and values").count("12.5 Nm") == 4
        assert len(json.loads(exported(page, "Whole records"))["runs"]) == 4
        page.go_back()
        expect(rows).to_have_count(10)
        page.get_by_role("searchbox", name="Serial number").fill("p-102")
        expect(rows).to_have_count(3)
        page.get_by_role("searchbox", name="Serial number").fill("%")
        expect(page.get_by_text("No run matches")).to_be_visible()
        page.get_by_role("button", name="Clear filters").click()
        expect(rows).to_have_count(25)
        page.get_by_role("link", name="Charts").click()
        expect(page.locator(".plot tbody tr").first).to_contain_text(re.compile("Tighten the bolts.*6.5 s"))
        expect(page.get_by_text("73% 22 of 30 runs")).to_be_visible()
        expect(page.get_by_role("row", name="Tighten the bolts, before")).to_contain_text("8")
        check_both(page, "charts")


def test_one_run_is_played_printed_amended_and_deleted(browser, served):
    add_runs(served.records)
    with visit(browser, served.url, **DESK) as page:
        go(page, "history/runs/serial=1029")
        page.get_by_role("link", name="Pump cover").press("Enter")
        page.locator(".frames").scroll_into_view_if_needed()
        expect(page.locator(".frames img")).to_have_count(4)
        expect(page.locator(".frames img").last).to_have_js_property("naturalWidth", 320)
        video = page.locator("video")
        for name, t_s in (("Tighten the bolts", 1), ("Seat the cover", 5)):
            page.locator(".timeline").get_by_role("button", name=name).press("Enter")
            expect(video).to_have_js_property("readyState", 4)
            expect(video).to_have_js_property("currentTime", t_s)
        check_both(page, "run")
        video.evaluate("video => video.play()")
        expect(page.locator("audio")).to_have_js_property("paused", False)
        assert page.locator("audio").evaluate("sound => sound.currentTime") >= 4.7

        with page.expect_popup() as opening:
            page.get_by_role("button", name="Print").click()
        expect(opening.value.get_by_role("img")).to_have_count(3)
        expect(opening.value.locator("table").first).to_have_css("border-collapse", "collapse")
        opening.value.close()

        page.get_by_role("button", name="Amend").click()
        page.keyboard.press("Enter")
        expect(page.get_by_text("or write a note")).to_be_visible()
        page.get_by_role("textbox", name="Operator").fill(MARKUP)
        page.keyboard.press("Enter")
        expect(page.get_by_role("definition").filter(has_text=MARKUP)).to_be_visible()
        assert served.records.record("run29").entries[-1].details == {"operator": MARKUP}
        for choice in ("Keep it", "Delete it"):
            assert served.records.row("run29")
            page.get_by_role("button", name="Delete", exact=True).click()
            page.get_by_role("button", name=choice).click()
        expect(page.get_by_text("No run matches")).to_be_visible()
    assert served.records.was_deleted("run29") and not list(served.station.records.glob("runs/*"))


def test_empty_loading_and_failed_screens_say_what_is_so(browser, served):
    with visit(browser, served.url, **PHONE) as page:
        for tab, words in (("charts", "No run has been"), ("learning", "no task of its own"), ("run/a", "no such run")):
            go(page, f"history/{tab}")
            expect(page.get_by_text(words)).to_be_visible()
        check_screen(page, "history_failed")
        mark = LiveMark(served.station.records, "a")
        add_run(served.records, "a", Entry("media_removed", details={"cause": "disk"}), outcome=None)
        held = []
        page.route("**/history/runs/a", lambda route: held.append(route), times=1)
        with page.expect_request("**/history/runs/a"):
            page.get_by_role("button", name="Try again").click()
        expect(page.locator("#place").get_by_text("Loading")).to_be_visible()
        held[0].continue_()
        expect(page.get_by_text("removed to make room")).to_be_visible()
        assert page.request.delete(f"{served.url}api/history/runs/a").status == 409
        mark.release()
        assert page.request.get(f"{served.url}api/history/runs?since=soon").status == 400
        assert page.request.get(f"{served.operators_url}api/history/runs").status == 403


def test_the_pool_has_other_stations_runs_and_may_be_away(browser, served, monkeypatch):
    with visit(browser, served.url, **DESK) as page:
        with postgres() as server:
            monkeypatch.setenv("PROCAGENT_POOL", url := server.url(server.new_database()))
            pool = Pool(pool_database(url))
            add_run(pool, "far", Entry("kept", details={"media": "pictures"}), station="bench 2", serial="Q-77")
            pool.database.close()
            go(page, "history/runs/serial=q-7")
            page.get_by_role("combobox", name="Records of").select_option("All stations")
            page.get_by_role("link", name="Sample").click()
            expect(page.get_by_text("are on the station bench 2")).to_be_visible()
        page.get_by_role("link", name="Back to the runs").click()
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        page.get_by_role("combobox", name="Records of").select_option("This station")
        expect(page.get_by_text("No run matches")).to_be_visible()
