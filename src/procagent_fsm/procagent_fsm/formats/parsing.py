"""Tells a task file from a guide, and parses either into the one procedure model."""

from pathlib import Path

from procagent_fsm.model.procedure import Procedure
from procagent_runtime.io.documents import Document

from . import guide_file, task_file

GUIDE_SUFFIXES = (".guide.yaml", ".guide.yml")


def parse_procedure(text: str, path: Path = Path("task.yaml")) -> Procedure:
    document = Document.parse(text, path)
    keys = document.data.keys()
    is_guide = path.name.endswith(GUIDE_SUFFIXES) or ("format" not in keys and bool(keys & {"schema_version", "task"}))
    return guide_file.to_procedure(document) if is_guide else task_file.to_procedure(document)
