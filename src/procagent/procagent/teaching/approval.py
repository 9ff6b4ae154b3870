"""Marking a draft as approved, by changing that one word of its file."""

import codecs

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Document
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.text import read_bytes


def approve(task: Task) -> None:
    node = Document.parse(task.source, task.path).root
    for key in ("task", "status") if task.procedure.guide else ("status",):
        node = next(value for name, value in node.value if name.value == key)
    start, end = node.start_mark.index, node.end_mark.index
    source = task.source[:start] + task.source[start:end].replace("draft", "approved") + task.source[end:]
    parse_procedure(source, task.path)
    target = task.path.resolve()
    mark = codecs.BOM_UTF8 if read_bytes(target).startswith(codecs.BOM_UTF8) else b""
    try:
        replace_whole(target, mark + source.encode())
    except OSError as error:
        raise InputError(f"cannot write to {task.path}: {error.strerror}") from None
