"""Marking a draft as approved, by changing that one word of its file."""

from dataclasses import replace

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import WEIGHTS_FILE, Task
from procagent_perception.proposer.head import Head
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Document
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.swaps import swapping
from procagent_runtime.io.text import listed, saved_like


def keep_sight(task: Task) -> None:
    """Marks the weights as fitting a task that has lost steps, or gained some that the camera does not follow."""
    if not task.weights:
        return
    head, procedure = Head.read(task.weights), task.procedure
    if unknown := [step.id for step in procedure.steps if step.is_watched and step.id not in head.info.steps]:
        raise InputError(f"{task.weights}: it was not trained on {listed(unknown)}; train it again")
    if set(procedure.ids) == set(head.info.revised_steps or head.info.steps):
        return
    info = head.info.model_copy(update={"revised_steps": procedure.ids})
    try:
        with swapping(task.weights.parent) as made:
            replace(head, info=info).write(made / WEIGHTS_FILE)
    except OSError as error:
        raise InputError(f"cannot write to {task.weights}: {error.strerror}") from None


def approve(task: Task) -> None:
    node = Document.parse(task.source, task.path).root
    for key in ("task", "status") if task.procedure.guide else ("status",):
        node = next(value for name, value in node.value if name.value == key)
    start, end = node.start_mark.index, node.end_mark.index
    source = task.source[:start] + task.source[start:end].replace("draft", "approved") + task.source[end:]
    parse_procedure(source, task.path)
    target = task.path.resolve()
    try:
        replace_whole(target, saved_like(source, target))
    except OSError as error:
        raise InputError(f"cannot write to {task.path}: {error.strerror}") from None
