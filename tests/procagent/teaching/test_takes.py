"""Reading the inputs of `procagent teach`."""

import pytest

from procagent.teaching.takes import load_takes
from procagent_runtime.errors import InputError
from tests.helpers.support import (
    film,
    write_bag,
    write_take,
)


@pytest.mark.parametrize(
    "text",
    [
        "1\r00:00:01 --> 00:00:04\r<i>open the lid</i>\r2\r00:00:04 --> 00:00:06\rpour & stir\r",
        "WEBVTT\n\nf3a-1\n00:01.000 --> 00:04.000\n<v Sam>open the\nlid</v>\n\n"
        "NOTE x\n\nf3a-2\n00:04.000 --> 00:06.000\npour &amp; stir",
        "WEBVTT\n\n00:01.000 --> 00:03.990 align:start\n \nopen<00:00:01.500><c> the lid</c>\n\n"
        "00:03.990 --> 00:04.000\nopen the lid\n \n\n"
        "00:04.000 --> 00:06.000\nopen the lid\npour<00:00:05.000><c> &amp; stir</c>\n",
    ],
)
def test_subtitles_are_read_as_they_are_really_saved(tmp_path, text):
    (tmp_path / "v.mp4").touch()
    (tmp_path / "v.de.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHallo\n")
    (tmp_path / "v.en_US.vtt").write_text(text, newline="")
    [take] = load_takes(list(tmp_path.iterdir()), "", "", "")
    assert [(remark.start_s, remark.text) for remark in take.narration] == [(1, "open the lid"), (4, "pour & stir")]


def test_a_corrected_step_file_belongs_to_its_recording_wherever_it_lies(tmp_path):
    (tmp_path / "steps").mkdir()
    labels = write_take(tmp_path / "v.mp4", [("disc", 1)]).with_suffix(".csv").rename(tmp_path / "steps/v.csv")
    [take] = load_takes([labels, tmp_path / "v.mp4"], "", "", "")
    assert take.source and take.labels


def test_recordings_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for day in ("day1", "day2"):
        (tmp_path / day).mkdir()
        write_take(tmp_path / day / "v.mp4", [(day, 1)])
    (tmp_path / "day2_v.csv").write_text("start_s,end_s,step\n0,1,corrected\n")
    takes = load_takes(
        [*sorted(tmp_path.glob("*/v.mp4")), tmp_path / "day1/v.csv", tmp_path / "day2_v.csv"], "", "", ""
    )
    assert [(take.name, take.labels[0].label) for take in takes] == [("day1_v", "day1"), ("day2_v", "corrected")]


def test_a_bag_whose_recorder_was_cut_off_is_one_take(tmp_path):
    bag = write_bag(tmp_path / "bag", {"/image/compressed": film([("disc", 1)])})
    (bag / "metadata.yaml").unlink()
    (bag / "bag.db3").rename(bag / "bag_0.db3")
    assert [take.source.bag for take in load_takes([bag], "", "", "")] == [str(bag)]


def test_inputs_that_cannot_be_used_are_named(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "alone.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    write_take(tmp_path / "v.mp4", [("disc", 1)]).with_suffix(".srt").write_text("just words")
    for name, cause in (
        ("empty", "no packet, bag or"),
        ("alone.srt", "need their video"),
        ("v.mp4", "no subtitle in it"),
        ("x", "No such"),
    ):
        with pytest.raises(InputError, match=cause):
            load_takes([tmp_path / name], "", "", "")
