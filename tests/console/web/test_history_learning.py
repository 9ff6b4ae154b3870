"""What the runs have taught, on the History page."""

from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from procagent_console.web import jobs
from procagent_fsm.formats.task import read_task
from procagent_fsm.records.folders import PICTURES, LiveMark, media_path
from procagent_fsm.records.proposal import PROPOSAL_FILE, Figures, Proposal, StepChange, proposal_folder
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import fit_sha256
from tests.helpers.browser import DESK, check_screen, chromium, visit
from tests.helpers.console import console
from tests.helpers.records import add_run
from tests.helpers.support import chain, task_text
from tests.procagent.learning.test_from_runs import SHAPES, do_run

from .test_history_page import check_both

SOURCE = task_text(*chain(*SHAPES, evidence={"word": True}), format=3)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_RECORDS", str(tmp_path / "records"))
    made = SimpleNamespace(path=tmp_path / "tasks/shapes/task.yaml", records=StationRecords(), running=None, changes=[])
    made.path.parent.mkdir(parents=True)
    made.path.write_text(SOURCE)
    hooks = {"running_task": lambda: made.running, "tasks_changed": partial(made.changes.append, True)}
    with console(tmp_path, **hooks) as served, chromium() as browser, visit(browser, served.url, **DESK) as made.page:
        made.page.goto(f"{served.url}#history/learning")
        yield made
    made.records.database.close()


def press(page, name, words):
    page.get_by_role("button", name=name).click()
    expect(page.get_by_text(words)).to_be_visible(timeout=240_000)  # learning has the lowest priority


def test_a_proposal_is_shown_and_a_run_comes_first(bench):
    page, folder, task = bench.page, bench.records.folder, read_task(bench.path)
    expect(page.get_by_text("run it 3 more times")).to_be_visible()
    expect(page.get_by_role("button", name="Learn now")).to_be_disabled()
    for run_id in "abc":
        add_run(bench.records, run_id, task=task.procedure.id)
        (video := media_path(folder, run_id, PICTURES, 0)).parent.mkdir(parents=True)
        video.touch()
    before, after = (
        Figures(by_sight=False, done=3, found=0, reported=0),
        Figures(by_sight=True, done=3, found=3, reported=4),
    )
    steps = (StepChange(step="disc", title="Show the disc", before=before, after=after, advice=""),)
    proposal_folder(folder, task).mkdir(parents=True)

    def propose(runs, refusal=""):
        proposal = Proposal(task_sha256=task.sha256, fit_sha256="", runs=runs, refusal=refusal, steps=steps)
        (proposal_folder(folder, task) / PROPOSAL_FILE).write_text(proposal.model_dump_json())

    propose(("a", "b", "c"))
    page.reload()
    expect(page.get_by_text("By sight: 3 of 3 found, 1 counted wrongly")).to_be_visible()
    check_both(page, "learning")
    bench.running, mark = bench.path, LiveMark(folder, "another")
    press(page, "Accept", "This task is being run now")
    press(page, "Learn now", "it comes first, so learning has stopped")
    mark.release()
    propose(("b", "c"), "It is worse.")
    press(page, "Accept", "The proposal has changed")
    expect(page.get_by_text("It is worse.")).to_be_visible()
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)


@pytest.mark.long
def test_learning_is_cancelled_finished_accepted_and_put_back(bench, profile, monkeypatch):
    page, start = bench.page, jobs.start_command
    # Measuring the verifier takes minutes, and changes nothing that the page shows.
    monkeypatch.setattr(jobs, "start_command", lambda words, *rest: start([words[0], "--no-verify", *words[1:]], *rest))
    for number in range(3):
        do_run(bench.records, read_task(bench.path), profile, number)
    page.reload()
    press(page, "Learn now", "Learning from the runs of")
    page.reload()  # the job is the station's
    press(page, "Cancel", "It was cancelled")
    press(page, "Learn now", "Proposed: a fit from 3 runs")
    press(page, "Accept", "3 of 3 steps followed by sight")

    task, missed = read_task(bench.path), Entry("step", "disc", {"basis": "told"}, 1001.0, by_person=True)
    for run_id in "abc":
        add_run(bench.records, run_id, missed, task=task.procedure.id, fit_sha256=fit_sha256(task))
    page.reload()
    expect(page.get_by_text("people kept correcting the camera")).to_contain_text(task.procedure.steps[0].title)
    press(page, "Put the earlier fit back", "Its runs stay")
    check_screen(page, "history_put_back")
    press(page, "Put it back", "has its earlier fit again")
    assert bench.path.read_text() == SOURCE and len(bench.changes) == 2
