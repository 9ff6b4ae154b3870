"""`procagent export`: writes a task as a guide."""

import json
from pathlib import Path
from typing import Annotated

import typer

from procagent.jobs.destinations import check_new, folder_beside, reserve
from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import write_new
from procagent_runtime.io.text import printable

from .options import Json, TaskName, load


def export(
    task: TaskName,
    out: Annotated[Path, typer.Option(help="A new file, whose name ends in .guide.yaml.")],
    as_json: Json = False,
) -> None:
    """Write a linear task as a draft schema 1 guide."""
    from procagent.teaching.export import export as to_guide
    from procagent_fsm.formats.parsing import GUIDE_SUFFIXES, parse_procedure

    if not out.name.endswith(GUIDE_SUFFIXES):
        raise InputError(f"{out}: a guide's name must end in .guide.yaml")
    text, notes = to_guide(load(task, "")[0])
    parse_procedure(text, out)
    reserve(out)
    check_new(out, "file")
    try:
        with folder_beside(out) as aside:
            write_new(aside / out.name, text.encode())
            (aside / out.name).rename(out)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    for text in notes:
        note(f"note: {text}")
    print(json.dumps({"out": str(out), "notes": notes}) if as_json else printable(f"Wrote a draft guide to {out}."))
