"""Which step file labels which recording. `teach` and `train` must agree."""

import pytest

from procagent.datasets.pairing import labels_of
from procagent.teaching.takes import load_takes
from procagent.training.demonstrations import load_demonstrations
from procagent_runtime.errors import InputError
from tests.helpers.support import chain, make_task

PROCEDURE = make_task(*chain("a")).procedure
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nHello\n"


def write(root, names):
    """Each step file's one row starts at the file's place among the names, which tells the files apart."""
    for i, name in enumerate(names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(SUBTITLES if name.endswith(".srt") else f"start_s,end_s,step\n{i},99,a\n")
    return [root / name for name in names]


@pytest.mark.parametrize(
    ("given", "others", "labels"),
    [
        (["v.mp4"], ["v.csv"], ["v.csv"]),
        (["v.csv", "v.srt", "v.webm"], [], ["v.csv"]),
        (["v.mp4"], ["V.TSV"], ["V.TSV"]),
        (["v.mp4"], ["V.csv", "v.csv"], ["v.csv"]),
        (["v.mp4"], ["v.mp4.csv", "v.de.csv"], ["v.mp4.csv"]),
        (["v.mp4", "steps/v.csv"], [], ["steps/v.csv"]),
        (["v.mp4", "steps/v.csv"], ["v.csv"], ["steps/v.csv"]),
        (["z/v.mp4", "z/v.csv", "a/v.csv"], [], ["z/v.csv", "a/v.csv"]),
        (["day1/v.mp4", "day2/v.mp4"], ["day1/v.csv", "day2/v.csv"], ["day1/v.csv", "day2/v.csv"]),
        (["day1/v.mp4", "day2/v.mp4", "s/day2_v.csv", "s/day1_v.csv"], [], ["s/day1_v.csv", "s/day2_v.csv"]),
        (["a/c/v.mp4", "b/c/v.mp4", "c_v (2).csv", "c_v.csv"], [], ["c_v.csv", "c_v (2).csv"]),
        (["a/v.mp4", "b/V.mp4", "b/V.csv"], ["a/v.csv"], ["a/v.csv", "b/V.csv"]),
        (["a/V.mp4", "b/v.mp4", "a/v.csv"], ["b/v.csv"], ["a/v.csv", "b/v.csv"]),
        (["v.mp4", "v.mov", "v.csv"], [], ["v.csv", "v.csv"]),
    ],
)
def test_teach_and_train_find_the_same_labels(tmp_path, given, others, labels):
    names = [*given, *others]
    paths, expected = write(tmp_path, names)[: len(given)], [names.index(name) for name in labels]
    takes, demos = load_takes(paths, "", "", ""), load_demonstrations(PROCEDURE, paths, "")
    assert [take.labels[0].start_s for take in takes] == expected
    assert [demo.stretches[0].start_s for demo in demos] == expected
    assert [demo.source for demo in demos] == [take.source for take in takes]


def test_a_step_file_that_could_label_either_of_two_recordings_labels_neither(tmp_path):
    paths = write(tmp_path, ["day1/v.mp4", "day2/v.mp4", "steps/v.csv"])
    assert [bool(take.labels) for take in load_takes(paths, "", "", "")] == [False, False, True]
    with pytest.raises(InputError, match="has no labels"):
        load_demonstrations(PROCEDURE, paths, "")


def test_subtitles_of_another_recording_are_not_read_as_a_language(tmp_path):
    paths = write(tmp_path, ["v.mp4", "v.top.mp4", "v.top.srt"])
    assert [bool(take.narration) for take in load_takes(paths, "", "", "")] == [False, True]


def test_a_step_file_that_labels_none_of_the_recordings_is_noted(tmp_path, capsys):
    paths = write(tmp_path, ["v.mp4", "v.csv", "v_2.csv"])
    assert len(load_takes(paths, "", "", "")) == len(load_demonstrations(PROCEDURE, paths, "")) == 2
    assert capsys.readouterr().err.count("v_2.csv labels none of the recordings") == 2
    assert len(load_takes(paths[1:], "", "", "")) == 2 and capsys.readouterr().err == ""


def test_passing_over_the_step_file_beside_a_recording_is_noted(tmp_path, capsys):
    video, beside, given = write(tmp_path, ["v.mp4", "v.csv", "steps/v.csv"])
    assert labels_of(video, given=[video, beside])[0] == beside and capsys.readouterr().err == ""
    assert labels_of(video, given=[video, given])[0] == given and f"not from {beside}" in capsys.readouterr().err


def test_a_folder_of_labels_is_searched_by_both_names_and_nothing_else_is(tmp_path):
    first, second, *_ = write(tmp_path, ["day1/v.mp4", "day2/v.mp4", "day1/v.csv", "true/day1_v.csv", "true/v.csv"])
    found = [labels_of(video, "", tmp_path / "true", [first, second])[0] for video in (first, second)]
    assert found == [tmp_path / "true/day1_v.csv", tmp_path / "true/v.csv"]
    with pytest.raises(InputError, match="has no labels"):
        labels_of(first, "", tmp_path / "day2")
