"""Teaching from takes in which people take parts off again, and following such a take."""

from procagent_fsm.formats.task import read_task
from procagent_fsm.model.rules import prerequisites
from tests.helpers.support import json_lines

SEAT, BODY = "attach seat to frame", "attach body to frame"
WHEEL, LAMP = "attach wheel to frame", "attach lamp to body"


def write(path, *labels):
    path.write_text(
        "start_s,end_s,step\n" + "".join(f"{6 * i},{6 * i + 6},{label}\n" for i, label in enumerate(labels))
    )
    return path


def taught(folder, *takes):
    paths = [write(folder / f"{i}.csv", *labels) for i, labels in enumerate(takes)]
    json_lines("teach", *paths, "--out", folder / "task", "--no-verify")
    return read_task(folder / "task/task.yaml").procedure


def test_removals_are_paired_and_the_order_is_learnt_from_what_stood(tmp_path):
    procedure = taught(
        tmp_path,
        [BODY, "detach body from frame", SEAT, BODY, LAMP, WHEEL],
        [WHEEL, "attach seat to body", "detach seat from body", SEAT, BODY, LAMP],
        [LAMP, SEAT, BODY, WHEEL],
    )
    steps = {step.aliases[0]: i for i, step in enumerate(procedure.steps)}
    assert set(steps) == {SEAT, BODY, WHEEL, LAMP, "detach body from frame"}
    assert procedure.steps[steps["detach body from frame"]].undoes == steps[BODY]
    assert [prerequisites(procedure, steps[label]) for label in (BODY, WHEEL)] == [(steps[SEAT],), ()]
    # No take shows the wheel coming off.
    take = write(
        tmp_path / "new.csv", WHEEL, "detach wheel from frame", BODY, "detach body from frame", SEAT, BODY, LAMP
    )
    lines = json_lines("track", tmp_path / "task", take)
    told = [(line["kind"], line["step"]) for line in lines if line["kind"] in ("withdrawn", "alarm")]
    wheel, body = procedure.ids[steps[WHEEL]], procedure.ids[steps[BODY]]
    assert told == [("withdrawn", wheel), ("alarm", body), ("withdrawn", body)] and lines[-1]["missing"] == [wheel]
    assert [row["basis"] for row in lines[-1]["report"] if row["step"] == body] == ["taken_back", "seen"]


def test_a_removal_that_belongs_to_the_procedure_stays_a_step(tmp_path):
    procedure = taught(tmp_path, *[["remove cover", "fit clamp", "drill hole", "remove clamp", "fit cover"]] * 3)
    assert len(procedure.steps) == 5 and not any(step.is_removal for step in procedure.steps)
