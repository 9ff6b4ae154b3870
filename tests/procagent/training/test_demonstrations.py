"""From the rows of a step file to demonstrations."""

from procagent.datasets.step_files import Span
from procagent.training.demonstrations import demonstration
from procagent_fsm.formats.task_lookup import load_task


def test_rows_join_into_repetitions(tmp_path):
    align = "align leg screw with table thread"
    labels = ["Pick up leg", align, "spin leg", "NA", "tighten leg", align, "spin leg", "flip table"]
    spans = [Span(i, i + 1, label) for i, label in enumerate(labels)]
    demo = demonstration(load_task("lack_side_table").procedure, tmp_path, spans, None)
    assert [(repetition.step, repetition.start_s, repetition.end_s) for repetition in demo.repetitions] == [
        (0, 0, 1),
        (1, 1, 5),
        (1, 5, 7),
        (2, 7, 8),
    ]
    assert demo.unmatched == ("NA",)
