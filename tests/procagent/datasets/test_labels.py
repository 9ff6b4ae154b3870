"""The same labels, as each tool would write them, and then damaged."""

import csv
import datetime
import io
import json
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.builder import E
from lxml.etree import tostring

from procagent.datasets.labels.subtitles import read_cues
from procagent.datasets.pairing import step_file_of
from procagent.datasets.step_files import Span, is_step_file, read_step_file
from procagent_runtime.errors import InputError
from tests.release.test_damaged_formats import edits

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
LABELS = st.sampled_from(["pick up", "spin, slowly", "Tür; zu", 'the "lid"', "ножка", "拧紧"])


@st.composite
def takes(draw):
    """Rows of a start and an end in frames of 40 ms, and a label."""
    rows, frame = [], 0
    for gap, length, label in draw(
        st.lists(st.tuples(st.integers(0, 99), st.integers(1, 999), LABELS), min_size=1, max_size=6)
    ):
        rows.append((frame + gap, frame := frame + gap + length, label))
    return rows


def clock(frame):
    return f"00:{frame // 1500:02d}:{frame % 1500 / 25:06.3f}"


def table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the take"])
    sheet = book.create_sheet()
    for row in (["Take 1"], [], ["From", "To", "Step name"]):
        sheet.append(row)
    for start, end, label in rows:
        sheet.append([*(datetime.time.fromisoformat(clock(frame)) for frame in (start, end)), label])
    book.save(file := io.BytesIO())
    return file.getvalue()


def elan(rows):
    slots = [E.TIME_SLOT(TIME_SLOT_ID=f"t{i}", TIME_VALUE=str(40 * i)) for i in {i for row in rows for i in row[:2]}]
    marks = [
        E.ANNOTATION(E.ALIGNABLE_ANNOTATION(E.ANNOTATION_VALUE(label), TIME_SLOT_REF1=f"t{a}", TIME_SLOT_REF2=f"t{b}"))
        for a, b, label in rows
    ]
    return tostring(E.ANNOTATION_DOCUMENT(E.TIME_ORDER(*slots), E.TIER(TIER_ID="default"), E.TIER(*marks, TIER_ID="x")))


def label_studio(rows):
    result = [{"value": {"ranges": [{"start": a + 1, "end": b}], "timelinelabels": [label]}} for a, b, label in rows]
    return json.dumps([{"annotations": [{"result": result}], "data": {"fps": 25}}]).encode()


WRITERS = {
    "ms.csv": lambda rows: table([("Label", "startMs", "End (ms)"), *((c, 40 * a, 40 * b) for a, b, c in rows)], ";"),
    "duration.tsv": lambda rows: table(
        [("onset", "duration", "kind"), *((a / 25, (b - a) / 25, c) for a, b, c in rows)], "\t"
    ),
    "frames.csv": lambda rows: table([("start_frame", "stop_frame", "action", "fps"), *((*row, 25) for row in rows)]),
    "audacity.txt": lambda rows: "".join(f"{a / 25}\t{b / 25}\t{c}\n\\\t1.0\t9.0\n" for a, b, c in rows).encode(),
    "elan.txt": lambda rows: "".join(
        f"x\t\t{clock(a)}\t{40 * a}\t{clock(b)}\t{40 * b}\t{c}\n" for a, b, c in rows
    ).encode(),
    "boris.csv": lambda rows: table(
        [("Time offset (s)", "Behavior", "Behavior type", "Time")]
        + [(0, c, kind, frame / 25) for a, b, c in rows for kind, frame in (("START", a), ("STOP", b))]
    ),
    "cues.srt": lambda rows: "".join(f"1\n{clock(a)} --> {clock(b)}\n{c}\n\n" for a, b, c in rows).encode(),
    "sheet.xlsx": workbook,
    "take.eaf": elan,
    "export.json": label_studio,
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_tools_file_gives_the_same_spans_and_damage_only_an_error(tmp_path, name):
    @seeded
    @given(takes(), st.lists(edits, min_size=1, max_size=3))
    def check(rows, changes):
        (path := tmp_path / name).write_bytes(data := WRITERS[name](rows))
        assert [
            (round(one.start_s * 25, 3), round(one.end_s * 25, 3), one.label) for one in read_step_file(path)
        ] == rows
        assert is_step_file(path) != name.endswith(".srt")
        for share, length, token in changes:
            at = round(share * len(data))
            data = data[:at] + token + data[at + length :]
        path.write_bytes(data)
        with suppress(InputError):
            assert all(0 <= one.start_s <= one.end_s for one in read_step_file(path))

    check()


def test_a_transcript_or_a_cameras_notes_beside_a_video_are_not_its_labels(tmp_path):
    (tmp_path / "v.txt").write_text("1. Fit 4 legs, 2 at a time.\n2. Flip it.\n")
    (tmp_path / "v.mp4.json").write_text('{"title": "v.mp4"}')
    assert step_file_of(tmp_path / "v.mp4") is None
    (tmp_path / "v.eaf").write_bytes(elan([(0, 25, "a")]))
    assert step_file_of(tmp_path / "v.mp4").suffix == ".eaf"


def test_minutes_that_a_spreadsheet_took_for_hours_are_refused(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook([(1500 * i, 1500 * (i + 2), "a") for i in (0, 3, 7)]))
    with pytest.raises(InputError, match="takes 1:05 for hours"):
        read_step_file(tmp_path / "a.xlsx")


def test_rolling_captions_are_cut_at_the_pauses_and_not_at_the_lines(tmp_path):
    (tmp_path / "a.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:01.600\n \nfit<00:01.300><c> the</c>\n\n00:01.600 --> 00:01.610\nfit the\n \n\n"
        "00:01.610 --> 00:09.000\nfit the\nlid<00:08.000><c> now</c><00:08.300><c> wipe</c>\n"
    )
    assert read_cues(tmp_path / "a.vtt") == [
        Span(1, pytest.approx(1.91), "fit the lid"),
        Span(8, pytest.approx(8.6), "now wipe"),
    ]


@pytest.mark.parametrize(
    ("text", "start_s", "end_s"),
    [
        ("start_ms,duration,step\n1000,400,a", 1, 1.4),
        ("start,end_ms,step\n1000,4000,a", 1, 4),
        ("start_mS,end_mS,step\n1000,4000,a", 1, 4),
        ("start (m),end (m),step\n1,1.5,a", 60, 90),
        ("start (hh:mm),end (hh:mm),step\n0:05,0:06,a", 300, 360),
        ("start (mm:ss),end (mm:ss),step\n0:05,0:06,a", 5, 6),
        ("start_time_s,start_s,end_s,step\n5000,1,2,a", 1, 2),
        ("start_s,end_s,step\n0,900,a\n900,2000,b", 0, 900),
    ],
)
def test_a_time_has_the_unit_that_its_header_or_its_partners_gives(tmp_path, text, start_s, end_s):
    (tmp_path / "a.csv").write_text(text)
    assert read_step_file(tmp_path / "a.csv")[0] == Span(start_s, end_s, "a")


def test_recordings_are_told_apart_by_their_files_whatever_the_column_is_called(tmp_path):
    (tmp_path / "a.csv").write_text("src,start_s,end_s,step\na.mp4,0,1,a\nb.MOV,5,6,a\n")
    with pytest.raises(InputError, match="several recordings"):
        read_step_file(tmp_path / "a.csv")


def test_faulty_labels_in_a_text_file_are_still_labels_and_a_documents_table_is_not(tmp_path):
    (tmp_path / "v.txt").write_text("start\tend\tlabel\n0\t\ta\n")
    (tmp_path / "pump.txt").write_text("1. Fit the lid\n2. Tighten it\n\nPart\tFrom\tTo\nlid\t4\t8\n")
    assert is_step_file(tmp_path / "v.txt") and not is_step_file(tmp_path / "pump.txt")


@pytest.mark.parametrize(
    "text",
    [
        "start_s,end_s,step,hand\n0,5,lid,left\n5,9,,left\n1,6,,right\n6,8,cap,right",
        "Step,Description,Start,End\n1,lid,0,1\n2,cap,1,2",
        'start,end,metadata\n0,1,"{""hand"":""left"",""TEMPORAL-SEGMENTS"":""lid""}"\n1,2,"{""1"":""cap""}"',
    ],
)
def test_spare_columns_row_numbers_and_other_attributes_are_passed_over(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert [one.label for one in read_step_file(tmp_path / "a.csv") if one.label] == ["lid", "cap"]


def test_whole_minutes_in_a_text_table_are_read_with_a_warning(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("start,end,step\n0:02:00,0:04:00,a\n0:04:00,0:17:00,b\n0:18:00,0:20:00,c")
    assert read_step_file(tmp_path / "a.csv")[0] == Span(120, 240, "a")
    assert "whole minute" in capsys.readouterr().err


def test_rolling_captions_with_nothing_to_cut_them_at_are_refused(tmp_path):
    (tmp_path / "a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nfit the\n\n2\n00:00:02,000 --> 00:00:02,010\nfit the\n\n"
        "3\n00:00:02,010 --> 00:00:09,000\nfit the\nlid now wipe\n"
    )
    with pytest.raises(InputError, match="neither word times nor full stops"):
        read_cues(tmp_path / "a.srt")
