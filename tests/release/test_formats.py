"""What users stored with a release opens in every later one. Add samples for a new format; never change the old."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from procagent.datasets.ikea_asm import read_builds
from procagent.datasets.pairing import labels_of
from procagent.datasets.step_files import Span, read_step_file
from procagent.evaluation.scenarios.captions import read_cases
from procagent.evaluation.scenarios.manifest import load_scenario
from procagent.evaluation.study.questions import read_questions
from procagent.teaching.documents.teacher import Fitting, teach
from procagent.teaching.subtitles import read_subtitles
from procagent_agent.knowledge.notes import read_notes
from procagent_fsm.engine.journal import read_journal
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.task import read_task
from procagent_fsm.model.events import Mistake
from procagent_perception.capture import reader
from procagent_perception.proposer.head import Head
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import read_image
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.profiles import load_profile
from tests.helpers.support import json_lines

FORMATS = Path(__file__).parents[1] / "formats"


def open_journal(path, prepared=lambda task: task):
    task = prepared(read_task(path.parent / "task/task.yaml"))
    read_journal(path).restore(run := Run(task, Tracking(), (0.0,) * len(task.procedure.steps)), task)
    return run.state()


def open_packet(folder):
    reader.verify(packet := reader.read_packet(folder))
    return packet


def open_bag(folder):
    return [decode() for _, decode in Source.recording(folder).read(640)], labels_of(folder)[1]


LOADERS = {
    "1/task/task.yaml": read_task,
    "1/task/fit.yaml": Fit.read,
    "1/task/proposer.safetensors": Head.read,
    "1/task/images/disc.jpg": read_image,
    "2/task/task.yaml": read_task,
    "2/task/fit.yaml": Fit.read,
    "2/task/proposer.safetensors": Head.read,
    "3/task/task.yaml": read_task,
    "3/journal.json": lambda path: open_journal(path, lambda task: task.without_camera()),
    "1/lamp.guide.yaml": read_task,
    "1/profile.yaml": lambda path: load_profile(str(path)),
    "1/model.yaml": lambda path: load_model_spec(str(path)),
    "1/journal.json": open_journal,
    "1/packet/packet.json": lambda path: open_packet(path.parent),
    "1/packet/frames/index.jsonl": lambda path: open_packet(path.parents[1]),
    "1/packet/captions.jsonl": lambda path: open_packet(path.parent),
    "1/bag/bag.mcap": lambda path: open_bag(path.parent),
    "1/bag/metadata.yaml": lambda path: open_bag(path.parent),
    "1/steps.csv": read_step_file,
    "1/questions.csv": read_questions,
    "1/take.srt": read_subtitles,
    "1/take.vtt": read_subtitles,
    "1/notes.md": read_notes,
    "1/notes.pdf": read_notes,
    "1/scenario.yaml": load_scenario,
    "1/captions.yaml": read_cases,
    "1/gt_segments.json": read_builds,
}


def opened(name):
    return LOADERS[name](FORMATS / name)


def test_a_task_of_format_1_with_its_fit_and_weights():
    task, head = opened("1/task/task.yaml"), opened("1/task/proposer.safetensors")
    assert task.procedure.ids == ("disc", "square", "triangle", "wait") and task.procedure.steps[0].count == 2
    assert task.fit.durations["disc"].median_s == 4 and task.fit.verifier.steps["disc"].trust > 0
    assert head.info.encoder.name == "resnet18" and head.scores(np.eye(4, dtype=np.float32)).argmax(1)[1] == 1


def test_a_task_of_format_2_with_its_fit_and_weights():
    task, head = opened("2/task/task.yaml"), opened("2/task/proposer.safetensors")
    assert [step.recurring for step in task.procedure.steps] == [True, True, False]
    assert task.fit.needs_word("close") and task.fit.by_results and task.fit.sequences[0][-1] == "close"
    assert task.trust(load_profile("test").verifier)[0] > 0.3 and task.fit.confusions["proposer"].graded
    assert (head.info.sees, head.info.clip_encoder.name) == ("motion", "vjepa2-vitl")
    assert head.part("results.")["step_count"] == 3 and head.part("clips.")["usual"].sum() == 1
    assert head.scores(np.array([[0, 1, 0, 0], [0, 0.2, 0, 0]], np.float32)).argmax(1).tolist() == [1, 3]


def test_a_task_of_format_3_with_a_journal_of_format_2():
    steps, state = opened("3/task/task.yaml").procedure, opened("3/journal.json")
    assert steps.step("leak_test").retry.tries == 3 and steps.step("fit_cover").deadline.within_s == 300
    assert dict(state.values) == {
        "serial": "P-1042",
        "seal_kind": "sealant",
        "tighten_bolt": 10,
        "leak_test.failures": 0,
    }
    assert (state.in_hand, state.of("tighten_bolt").done, state.of("seat_gasket").required) == ("tighten_bolt", 1, 0)


def test_a_task_from_a_document_takes_a_revision(tmp_path, profile):
    out = shutil.copytree(FORMATS / "3/from_document", tmp_path / "task")
    (tmp_path / "lamp.md").write_text((out / "lamp.md").read_text().replace("2 Nm", "3 Nm"))
    taught = teach(tmp_path / "lamp.md", "", out, False, Fitting([], profile, None, 0))
    assert taught.version == 2 and read_task(out / "task.yaml").procedure.steps[1].evidence.value.most == 3


def test_a_guide_of_schema_1():
    assert [step.evidence.pattern for step in opened("1/lamp.guide.yaml").procedure.steps] == ["RED", "true"]


def test_a_profile_and_a_model_file_of_format_1():
    profile = opened("1/profile.yaml")
    assert (profile.camera.width, profile.agent.model.name) == (320, opened("1/model.yaml").name)


def test_a_journal_of_format_1():
    state = opened("1/journal.json")
    assert state.begun == ("disc", "disc") and state.checking.timer.remaining_s == 50
    assert state.mistakes == (Mistake(1, "triangle", ("square",)),)


def test_a_packet_of_schema_1():
    packet = opened("1/packet/packet.json")
    assert packet.counts.model_dump() == {"frames": 2, "transcripts": 1, "captions": 1}


def test_a_bag_of_format_1():
    frames, labels = opened("1/bag/bag.mcap")
    assert len(frames) == 4 and [span.label for span in labels] == ["disc"]


def test_a_bag_of_a_later_format_is_refused_by_name(tmp_path):
    metadata = shutil.copytree(FORMATS / "1/bag", tmp_path / "bag") / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("procagent_format: '1'", "procagent_format: '2'"))
    with pytest.raises(InputError, match="format 2 is unknown"):
        open_bag(metadata.parent)


def test_the_tables_and_subtitles():
    assert opened("1/steps.csv") == [Span(0, 4, "disc"), Span(4, 65.5, "square")]
    assert [question.vision for question in opened("1/questions.csv")] == [False, True]
    assert [remark.text for remark in opened("1/take.srt")] == ["Hold up the disc.", "Now the square."]
    assert opened("1/take.vtt") == opened("1/take.srt")


def test_notes():
    notes = [(one.heading, one.text) for one in opened("1/notes.md")]
    assert notes == [("Discs", "Hold a disc by its rim."), ("Discs", "Never bend it.")]
    assert [one.text for one in opened("1/notes.pdf")] == ["Hold a disc by its rim."]


def test_the_inputs_of_evaluation():
    assert len(opened("1/scenario.yaml").manifest.actions) == 4
    assert [(case.id, len(case.images)) for case in opened("1/captions.yaml")] == [("swap", 2)]
    assert opened("1/gt_segments.json")[0].labels == (Span(0, 1, ""), Span(1, 4, "disc"))


def test_run_records_of_schema_1_with_a_journal_of_format_3(tmp_path):
    folder = shutil.copytree(FORMATS / "records_1", tmp_path / "records")
    env = os.environ | {"PROCAGENT_RECORDS": str(folder)}
    cut_off, whole = json_lines("runs", "list", env=env)
    assert [(row["serial"], row["outcome"]) for row in (whole, cut_off)] == [
        ("P-1042", "incomplete"),
        ("P-1043", "interrupted"),
    ]
    [record] = json_lines("runs", "show", whole["id"], env=env)
    assert ("tighten_bolt", "rejected", "12 Nm") in [
        (row["step"], row["basis"], row["value"]) for row in record["steps"]
    ]
    assert {"question", "trouble", "taken_back"} <= {entry["kind"] for entry in record["entries"]}
    journal = read_journal(folder / "journal.json")
    assert journal.heading.run_id == cut_off["id"] and journal.unrecorded[0].kind == "value"
