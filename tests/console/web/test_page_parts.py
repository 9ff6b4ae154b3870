"""The list of tasks and the reference pictures that a page is sent."""

from procagent_console.web import page_parts, task_list
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.io.images import encode_png
from tests.helpers.desk import task_of
from tests.helpers.support import draw, task_text


def test_the_task_list_says_why_a_task_cannot_be_started(tmp_path):
    for name, text in {
        "mine": task_text({"id": "a"}),
        "new": task_text({"id": "a"}, status="draft"),
        "torn": "[",
    }.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "task.yaml").write_text(text)
    entries = list(task_list.find_tasks(tmp_path, "", str(tmp_path / "mine/task.yaml")).values())
    mine, draft, torn = (task_list.obstacle(entry, True, False) for entry in entries[:3])
    assert not mine and "approve" in draft and "torn/task.yaml" in torn
    assert "camera" in task_list.obstacle(entries[0], False, False)
    assert not task_list.obstacle(entries[-1], False, False) and entries[-1].procedure.guide


def test_a_step_has_the_picture_that_training_chose_or_that_its_author_put_there(tmp_path, shapes):
    trained = load_task(shapes.task)
    assert page_parts.reference_view("", str(trained.path), trained.procedure.step("disc")).startswith(
        "data:image/jpeg"
    )
    (tmp_path / "images").mkdir()
    (tmp_path / "images/A.PNG").write_bytes(encode_png(draw("disc")))
    (tmp_path / "images/b.jpg").write_text("not a picture")
    steps = task_of({"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d", "picture": "A.PNG"}).procedure.steps
    shown = [step.id for step in steps if page_parts.reference_view("", str(tmp_path / "task.yaml"), step)]
    assert shown == ["a", "d"]
