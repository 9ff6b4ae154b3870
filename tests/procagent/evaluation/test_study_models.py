"""Evaluation, fine-tuning and benchmarks with real models."""

import json

import numpy as np
import pytest

from procagent.evaluation.study.questions import Question
from procagent.offline.playback import proposer_task_of
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.encoders.loading import open_encoder
from procagent_perception.proposer.head import Head
from procagent_perception.proposer.proposer import Proposer
from procagent_perception.stillness import Stillness
from tests.helpers.support import draw, json_lines, write_dataset, write_take

SKIPPING = [("idle", 1), ("disc", 4), ("triangle", 6), ("idle", 2)]
ASKED = [Question("What is next?", False), Question("What do you see?", True)]


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    video, bag = write_take(tmp_path_factory.mktemp("take") / "v.mp4", SKIPPING), tmp_path_factory.mktemp("bag") / "b"
    json_lines("bag", video, "--out", bag)
    return bag


def report_of(folder):
    return {entry["name"]: entry for entry in json.loads((folder / "report.json").read_text())["configurations"]}


def test_noise_is_no_change_but_a_small_thing_is():
    stillness, first, dice = Stillness(), np.repeat(np.repeat(draw("disc"), 2, 0), 2, 1), np.random.default_rng(0)
    noisy, marked = np.clip(first + dice.normal(0, 4, first.shape), 0, 255).astype(np.uint8), first.copy()
    marked[20:30, 20:22] = 150
    assert stillness.settle(first) is first and stillness.settle(noisy) is first and stillness.settle(marked) is marked


def test_the_8_bit_encoder_agrees_with_torch(profile):
    images = [draw(shape) for shape in ("disc", "square")]
    small, plain = (open_encoder(profile.proposer.few_shot, 1, int8).embed(images) for int8 in (True, False))
    assert (small * plain).sum(axis=1).min() > 0.98 > small[0] @ plain[1]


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
def test_fine_tuning_teaches_the_encoder_descriptions_that_it_would_not_match(shapes, profile, tmp_path):
    text = (shapes.untrained / "task.yaml").read_text()
    (tmp_path / "task.yaml").write_text(
        text.replace("a red circle", "step one").replace("a blue square", "a red circle")
    )
    json_lines(
        "train", tmp_path, shapes.takes[0], "--finetune", "--shots", 1, "--no-verify", "--out", tmp_path / "tuned"
    )
    task = load_task(str(tmp_path / "tuned"))
    proposer = Proposer(proposer_task_of(task), profile.proposer)
    assert [np.argmax(proposer.score(draw(shape, 0.33))) for shape in ("disc", "square", "triangle")] == [0, 1, 2]
    assert all(name.startswith("visual.") for name in Head.read(task.weights).tuned)


@pytest.mark.long
def test_encoders_are_compared_by_shots(shapes, tmp_path):
    unseen = write_take(tmp_path / "unseen.mp4", [("disc", 1), ("square", 1), ("triangle", 1)])
    words = ("--test", unseen, "--shots", 1, "--output", tmp_path / "out")
    rows = json_lines("eval", "proposer", shapes.untrained, shapes.takes[0], *words)
    assert [(row["encoder"], row["shots"]) for row in rows] == [("resnet18", 1), ("siglip-base", 0), ("siglip-base", 1)]
    assert all((row["frames"], row["top_1"], row["macro_f1"]) == (3, 1, 1) for row in rows)


@pytest.mark.long
def test_bench_prints_its_rows():
    rows = json_lines("bench", "--only", "second,still_scene", "--repeats", 1)
    targets = {"second_question": 10, "second_verdict": 10, "still_scene": 0.2}
    assert {row["name"]: row["target"] for row in rows} == targets
    assert all(row.keys() == {"name", "ratio", "target", "met"} and row["ratio"] > 0 for row in rows)


@pytest.mark.long
def test_the_live_graph_takes_a_configuration_and_is_scored_like_the_bag(shapes, bag, tmp_path):
    (tmp_path / "q.csv").write_text("text,vision\nWhat is next?,no")
    words = ("eval", "run", shapes.task, bag, "--configs", "A", "--questions", tmp_path / "q.csv")
    [live] = json_lines(*words, "--live", "--output", tmp_path / "live")
    [direct] = json_lines(*words, "--ask", 0, "--output", tmp_path / "direct")
    assert live["sequence_adherence"] == direct["sequence_adherence"] == 0.5 and live["questions"] == 0
    assert live["response_s"] > 0 and live["memory_gb"] > 0.3
