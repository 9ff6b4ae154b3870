"""Fits a task that is already there to takes. Its steps and their words stay."""

from pathlib import Path

from procagent_fsm.formats.editable import EditableTask
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.review import Review
from procagent_fsm.formats.task import FIT_FILE, REVIEW_FILE, TASK_FILE, read_task
from procagent_runtime.io.text import saved_like

from .documents.teacher import Fitting, match_takes, train_on
from .installing import installing
from .review import labels_of
from .teacher import TeachingSummary


def teach(out: Path, fitting: Fitting) -> TeachingSummary:
    """The task in `out` becomes a draft again."""
    present = read_task(out / TASK_FILE)
    task, review = EditableTask(present.source), Review.read(out)
    task.set_top("status", "draft")
    matched = match_takes(task, out, fitting)
    review.takes, review.doubts, review.advice = labels_of(matched.spans), matched.disagreements, []
    with installing(out, present) as new:
        (new.folder / TASK_FILE).write_bytes(saved_like(task.text(), present.path))
        accuracy = train_on(read_task(new.folder / TASK_FILE), matched, fitting, out)
        review.write(new.folder)
    counts = (len(fitting.takes), len(task.steps), len(review.doubts))
    return TeachingSummary(str(out), str(out / REVIEW_FILE), *counts, accuracy, Fit.read(out / FIT_FILE).sight)
