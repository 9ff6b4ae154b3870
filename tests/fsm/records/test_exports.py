"""Records as CSV, as JSON and as a printable page."""

import csv
import io
import json

import numpy as np
import pytest

from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.records.exports import as_text, write_json, write_runs_csv, write_steps_csv
from procagent_fsm.records.folders import PICTURES, media_path
from procagent_fsm.records.frames import frame_at
from procagent_fsm.records.printable_page import printable_page
from procagent_fsm.records.run_record import Entry, ReportRow
from procagent_fsm.records.store import RunFilter
from procagent_fsm.records.wording import BASES, ENTRIES, StepTitles, entry_words
from procagent_runtime.io.images import image_of
from tests.helpers.records import SOURCE, add_run, mistake, question, sha256
from tests.helpers.support import write_video


def exported(write, station):
    out = io.StringIO()
    write(station, RunFilter(), out)
    return out.getvalue()


def table(write, station):
    text = exported(write, station)
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


@pytest.mark.parametrize(
    "text",
    [
        *("001042", "1E5", "123456e78901", "1234567890123456", "1.10", "3-4", "MAR1", "1:30 pm", "(12)", "5%", " 7"),
        *("TRUE", "#N/A", "=1+1", " =1+1", "+x", "-x", "@x", "'x"),
    ],
)
def test_text_that_a_spreadsheet_would_change_is_marked(text):
    assert as_text(text) == f"'{text}"


def test_other_text_is_left_alone_but_for_what_could_begin_a_cell():
    plain = ["1042", "SN-001042", "A1042", "12.5 Nm", "May", "Zoë", ""]
    assert list(map(as_text, plain)) == plain
    assert (as_text("a;=1"), as_text("\t=1"), as_text("a\r\n=1")) == ("a;'=1", "' =1", "a  =1")


def test_csv_has_a_line_for_each_run_or_each_step(station):
    report = (ReportRow("bolt", "told", 1006.0, 1016.0, "-1.5 mm"), ReportRow("seal", "told", 1017.0, 1017.0, "007"))
    add_run(station, "abc", mistake(), operator='=Op, "7"', serial="001042", report=report)
    station.amend("abc", None, None, "scratched")
    [run], [bolt, seal] = table(write_runs_csv, station), table(write_steps_csv, station)
    wanted = {"operator": '\'=Op, "7"', "serial": "'001042", "mistakes": "1", "right_first_time": "False"}
    assert run.items() >= (wanted | {"duration_s": "20.0", "notes": "scratched"}).items()
    assert list(bolt.values())[-7:] == ["told", "6.0", "16.0", "10.0", "'-1.5 mm", "-1.5", "mm"]
    assert (seal["title"], seal["duration_s"], seal["value"], seal["number"]) == ("fit the seal", "", "'007", "")


def test_json_holds_whole_records(station):
    assert json.loads(exported(write_json, station)) == {"format": 1, "runs": [], "task_files": {}}
    add_run(station, "a", question("why?"), serial="001042", at=1)
    add_run(station, "b", outcome=None, at=2)
    document = json.loads(exported(write_json, station))
    running, ended = document["runs"]
    assert (running["right_first_time"], ended["right_first_time"], ended["serial"]) == (None, True, "001042")
    assert [entry.pop("t_s") for entry in ended["entries"]] == [0, None, 2, 20]
    assert tuple(Entry(**entry) for entry in ended["entries"]) == station.record("a").entries
    assert document["task_files"] == {sha256(SOURCE): SOURCE} and ended["steps"][1]["value"] == "12.5 Nm"


def test_every_basis_and_kind_has_words():
    assert set(BASES) == {basis.name.lower() for basis in Basis}
    for kind in (*ENTRIES, *(kind.name.lower() for kind in Kind)):
        words = entry_words(Entry(kind), StepTitles())
        assert words[0].isupper() and "_" not in words and "{" not in words


def test_the_page_escapes_text_and_has_a_frame_for_each_step(station):
    add_run(station, "a", mistake(), operator="<script>", played="take.mp4")
    page = printable_page(station.record("a"), station.folder)
    assert "<script>" not in page and "<img" not in page
    for words in ("&lt;script&gt;", "take.mp4, a recording", "12.5 Nm", "tighten the bolt, before: fit the seal"):
        assert words in page
    for first_s in (1000, 1010):
        path = media_path(station.folder, "a", PICTURES, first_s)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path, [(t_s, np.full((48, 64, 3), (first_s - 1000 + t_s) * 10, np.uint8)) for t_s in range(5)])
    media_path(station.folder, "a", PICTURES, 1002).write_bytes(b"cut short")
    for stamp_s, level in ((1003.2, 30), (1011, 110), (1015, 140)):
        assert image_of(frame_at(station.folder, "a", stamp_s)).mean() == pytest.approx(level, abs=4)
    assert [frame_at(station.folder, "a", stamp_s) for stamp_s in (990, 1007, 1100)] == [None] * 3
    assert printable_page(station.record("a"), station.folder).count('src="data:image/jpeg') == 2
