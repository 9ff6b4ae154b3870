"""Studies of recordings, with real models."""

import json

import pytest

from procagent.evaluation.scoring.trial import Question
from tests.helpers.support import json_lines, write_dataset, write_take

SKIPPING = [("idle", 1), ("disc", 4), ("triangle", 6), ("idle", 2)]
ASKED = [Question("What is next?", False), Question("What do you see?", True)]


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    video, bag = write_take(tmp_path_factory.mktemp("take") / "v.mp4", SKIPPING), tmp_path_factory.mktemp("bag") / "b"
    json_lines("bag", video, "--out", bag)
    return bag


def report_of(folder):
    return {entry["name"]: entry for entry in json.loads((folder / "report.json").read_text())["configurations"]}


@pytest.mark.long
def test_configurations_answer_from_a_bag_and_are_judged(shapes, bag, tmp_path):
    (tmp_path / "q.csv").write_text("text,vision\n" + "".join(f"{one.text},{one.vision}\n" for one in ASKED))
    words = ("--configs", "ours,A", "--questions", tmp_path / "q.csv", "--judges", "smollm2-135m")
    json_lines("eval", "run", shapes.task, bag, *words, "--output", tmp_path / "out")
    ours, alone = report_of(tmp_path / "out").values()
    assert [entry["figures"]["mistakes_caught"]["mean"] for entry in (ours, alone)] == [1, 0]
    assert [entry["figures"]["routing_f1"]["mean"] for entry in (ours, alone)] == [1, 0]
    told, seen = ours["trials"][0]["answers"]
    assert "square" in told["answer"] and seen["answer"] and all(a["answer"] for a in alone["trials"][0]["answers"])
    assert ours["judges"][0]["marks"].keys() == ours["judges"][0]["agreement"].keys()
    assert ours["costs"]["prediction_s"]["mean"] > 0 and "agreement " in (tmp_path / "out/report.html").read_text()


@pytest.mark.long
def test_ikea_asm_is_trained_on_and_scored_in_one_command(tmp_path):
    root = write_dataset(tmp_path / "ikea", {"Lack_Side_Table/1_a": "training", "Lack_Side_Table/2_b": "testing"})
    [ours] = json_lines(
        "eval", "ikea", root, "--configs", "ours", "--ask", 0, "--simulate-verifier", 0.5, "--output", tmp_path / "out"
    )
    assert ours["progress"] > 0.8 and report_of(tmp_path / "out")["ours"]["trials"][0]["group"].endswith("2_b")


@pytest.mark.long
def test_encoders_are_compared_by_shots(shapes, tmp_path):
    unseen = write_take(tmp_path / "unseen.mp4", [("disc", 1), ("square", 1), ("triangle", 1)])
    words = ("--test", unseen, "--shots", 1, "--output", tmp_path / "out")
    rows = json_lines("eval", "proposer", shapes.untrained, shapes.takes[0], *words)
    assert [(row["encoder"], row["shots"]) for row in rows] == [("resnet18", 1), ("siglip-base", 0), ("siglip-base", 1)]
    assert all((row["frames"], row["top_1"], row["macro_f1"]) == (3, 1, 1) for row in rows)


@pytest.mark.long
def test_the_live_graph_takes_a_configuration_and_is_scored_like_the_bag(shapes, bag, tmp_path):
    (tmp_path / "q.csv").write_text("text,vision\nWhat is next?,no")
    words = ("eval", "run", shapes.task, bag, "--configs", "A", "--questions", tmp_path / "q.csv")
    [live] = json_lines(*words, "--live", "--output", tmp_path / "live")
    [direct] = json_lines(*words, "--ask", 0, "--output", tmp_path / "direct")
    assert live["sequence_adherence"] == direct["sequence_adherence"] == 0.5 and live["questions"] == 0
    assert live["response_s"] > 0 and live["memory_gb"] > 0.3
