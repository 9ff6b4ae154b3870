"""The paper's configurations and the study's files, on a recognizer's output."""

import csv
import json
import re

import pytest

from procagent.evaluation.study.questions import read_questions, timetables
from procagent_agent.routing.intents import bare, examples
from procagent_runtime.errors import InputError
from tests.helpers.support import LEG, json_lines, procagent
from tests.procagent.evaluation.builds import BUILD, PHANTOM_FLIP, UNSEEN_LEG, case_of, scores, write_steps

pytestmark = pytest.mark.patient


def test_each_part_of_the_papers_system_does_its_own_job():
    phantom, unseen = case_of(PHANTOM_FLIP), case_of(UNSEEN_LEG)
    alone, verified, guarded = (scores(name, phantom, verifier=1.0) for name in "ABC")
    assert alone["sequence_adherence"] == pytest.approx(10 / 11) and alone["verifier_calls"] == 0
    assert verified["sequence_adherence"] == 1 and verified["verifier_calls"] > 9
    assert scores("C", phantom)["sequence_adherence"] == 1 and guarded["progress"] > alone["progress"]
    silent, asking = scores("F", unseen), scores("paper", unseen)
    assert silent["sequence_adherence"] < 0.5 < asking["sequence_adherence"]
    assert silent["questions"] == 0 < asking["false_alarms"]


def test_the_simulated_user_puts_a_wrong_count_right():
    lost = case_of([*LEG, ("idle", 19), *LEG, ("idle", 60)], [*LEG * 3, ("idle", 60)])
    assert scores("paper", lost, user=False)["progress"] < 0.25 < 0.4 < scores("paper", lost)["progress"]


def test_the_question_bank_is_unseen_by_the_router_and_is_dealt_evenly(tmp_path):
    bank = read_questions()
    assert len(bank) == 20 and not {bare(question.text) for question in bank} & set(map(bare, examples()))
    assert [[t_s for t_s, _ in table] for table in timetables(bank, 3, [20, 30])] == [[10], [10, 20]]
    (tmp_path / "q.csv").write_text("My questions\r\nVision;Text\r\nTRUE;Is it, well, straight?\r\n", "utf-16")
    assert [(one.text, one.vision) for one in read_questions(tmp_path / "q.csv")] == [("Is it, well, straight?", True)]
    (tmp_path / "q.csv").write_text("text,vision\nWhy?,perhaps")
    with pytest.raises(InputError, match="line 2: vision is 'perhaps'"):
        read_questions(tmp_path / "q.csv")


def test_a_study_gives_the_same_files_each_time_and_resumes(tmp_path):
    name = "=<b>take.csv"
    given, labels = write_steps(tmp_path / name, UNSEEN_LEG), write_steps(tmp_path / "true" / name, BUILD).parent
    words = ("eval", "run", "lack_side_table", given, "--labels", labels, "--mistakes", "--configs", "ours,c")
    first = json_lines(*words, "--output", tmp_path / "first", "--simulate-verifier", 0.9)
    second = json_lines(*words, "--output", tmp_path / "second", "--simulate-verifier", 0.9)
    timeless = [{key: row[key] for key in row.keys() - {"wall_s", "memory_gb"}} for row in (*first, *second)]
    assert timeless[:2] == timeless[2:]
    assert json_lines(*words, "--output", tmp_path / "first", "--simulate-verifier", 0.9) == first

    page, report = ((tmp_path / "second" / file).read_text() for file in ("report.html", "report.json"))
    assert "=&lt;b&gt;take" in page and "<b>simulated" in page and "paper: 39.4%" in page and "<rect" in page
    assert not re.search(r"src=|href=|<script", page) and json.loads(report)["format"] == 1
    with (tmp_path / "second/trials.csv").open(encoding="utf-8-sig") as file:
        assert [(row["configuration"], row["cut"]) for row in csv.DictReader(file)][:2] == [
            ("ours", ""),
            ("ours", "align_and_spin"),
        ]
    other = procagent("eval", "run", "lack_coffee_table", *words[3:], "--output", tmp_path / "first")
    assert other.returncode == 2 and "holds other files" in other.stderr
    for more, cause in (
        (("--output", labels), "holds other files"),
        (("--output", tmp_path / "new", "--live"), "needs recordings"),
    ):
        refused = procagent(*words, *more)
        assert refused.returncode == 2 and cause in refused.stderr


def test_the_sweep_tries_each_window_check_in_and_choice_of_frames(tmp_path):
    given, labels = (write_steps(tmp_path / name, [*LEG, ("idle", 8)]) for name in ("a.csv", "true/a.csv"))
    words = ("--labels", labels.parent, "--configs", "ours", "--sweep", "--simulate-verifier", 0.9)
    _, *swept = json_lines("eval", "run", "lack_side_table", given, *words, "--output", tmp_path / "out")
    assert len(swept) == 48 and len({row["verifier_calls"] for row in swept}) > 1


@pytest.mark.long
def test_the_papers_rule_chooses_five_long_builds_of_each_table(data, tmp_path):
    root = data / "ikea_asm"
    words = ("eval", "ikea", root, "--predictions", root / "predictions/p3d", "--paper-rule", "--output", tmp_path)
    ours, paper = json_lines(*words)
    trials = json.loads((tmp_path / "report.json").read_text())["configurations"][0]["trials"]
    tasks = [trial["task"] for trial in trials]
    assert len(set(tasks)) == 3 and max(map(tasks.count, tasks)) == 5 and min(t["length_s"] for t in trials) > 95
    assert ours["sequence_adherence"] > paper["sequence_adherence"] and ours["questions"] < paper["questions"]
