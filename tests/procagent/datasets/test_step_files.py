import pytest

from procagent.datasets.step_files import Span, read_step_file
from procagent_runtime.errors import InputError

ROWS = [Span(0, 1.5, "café"), Span(1.5, 65, "pour, slowly")]


@pytest.mark.parametrize(
    "content",
    [
        'start_s,end_s,step\n0,1.5,café\n1.5,65,"pour, slowly"\n'.encode(),
        "start_s;end_s;step\r\n0;1,5;café\r\n1,5;65;pour, slowly\r\n;;\r\n".encode("cp1252"),
        "Take 1\n\nStep\tStart_S\tEnd_S\tnote\npour, slowly\t0:01.5\t1:05\tx\ncafé\t0\t1.5\t\n".encode("utf-16"),
        'start_s, end_s, step\r0, 1.5, café \r1.5, 00:01:05, "pour, slowly"'.encode("utf-8-sig"),
    ],
)
def test_files_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "take.csv").write_bytes(content)
    assert read_step_file(tmp_path / "take.csv") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,a\n", "line 1: a step file needs the header"),
        ("start_s,end_s,step\n", "no rows"),
        ("start_s,end_s,step\n0,1,a\n5,2,b\n", "line 3: it ends at 2 s, before it starts"),
        ("start_s,end_s,step\n#REF!,1,a\n", "line 2: start_s is '#REF!'"),
        ("start_s,end_s,step\n0,nan,a\n", "line 2: end_s is 'nan'"),
        ("start_s,end_s,step\n0,5,1,5,a\n", "line 2: this row has more cells"),
        ("start_s,end_s,step\n0,1700000000,a\n", "more than 24 hours"),
        ("start_s,end_s,step\n0,1:75,a\n", "go up to 59"),
        ('start_s,end_s,step\n0,1,"a\n1,2,b\n2,3,c\n', "line 2: a quote is opened here"),
        ("start_s,end_s,step\n0,1,\n1,2,\n", "no row names a step"),
        ("start_s,end_s,step\n1,1,a\n2,2,b\n", "marks with no length"),
        ("time,label\n1,a\n", "needs the header"),
        ("start,label\n1,a\n", "no column for the end"),
        ("start_s,end_s,step\n2400,4520,a\n4800,173600,b\n", "look like milliseconds"),
        ("start_ms;end_ms;step\n900;2.400;a\n", "'2.400', which may be thousands"),
        ("start_frame,end_frame,step\n0,25,a\n", "no rate is known"),
        ("Video;Start;End;Label\nx.mp4;0;2;a\ny.mp4;3;4;a\n", "several recordings, 'x.mp4' and 'y.mp4'"),
        ("subject,start,end,label\n1,0,2,a\n1,2,4,b\n2,1,3,a\n", "several recordings, '1' and '2'"),
        ("Trial,start,end,label\n1,0,5,a\n1,5,9,b\n2,1,6,a\n2,6,8,b", "several recordings, '1' and '2'"),
        ("start,end,label\n0.00002,0.00005,a\n0.00005,0.0002,b\n0.0002,0.0009,c", "parts of a day"),
        ("Start (mm.ss),End (mm.ss),Step\n0.02,1.2,a", "1:02 or 1:20"),
        ("start,end,label,fps\n60,113,a,25\n120,434,b,25\n455,501,c,25", "may count frames"),
        ("Behavior,Behavior type,Time\na,START,1\nb,START,2\nb,STOP,3\n", "line 2: 'a' starts here, and never stops"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(tmp_path, text, message):
    (tmp_path / "take.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_step_file(tmp_path / "take.csv")
