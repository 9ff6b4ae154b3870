"""Caption cases: drawn images, captioned by the request and parser of capture. Only the form of a reply is judged."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import Field

from procagent.jobs.destinations import make_new
from procagent_perception.capture import captioning
from procagent_runtime.errors import ModelError
from procagent_runtime.io.documents import Document, Strict
from procagent_runtime.io.images import encode_png
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.profiles import ChatSettings

from .pictures import Name, Shape, draw_shapes


class Previous(Strict):
    """The activity and phase that the caption before gave."""

    activity: str
    phase: str


class Case(Strict):
    """One or two drawn images to caption; of two, the first is the earlier."""

    id: Name
    images: tuple[tuple[Shape, ...], ...] = Field(min_length=1, max_length=2)
    previous: Previous | None = None
    expected: str = ""


class Cases(Strict):
    """A file of caption cases."""

    cases: tuple[Case, ...] = Field(min_length=1)


def read_cases(path: Path) -> tuple[Case, ...]:
    document = Document.read(path)
    cases = document.validate(Cases).cases
    for i, case in enumerate(cases):
        if case.id in (other.id for other in cases[:i]):
            raise document.error(("cases", i), f"two cases are called '{case.id}'")
    return cases


def run_cases(path: Path, output: Path, settings: ChatSettings) -> Iterator[dict[str, Any]]:
    """Caption each case, and yield its result once that and its images are saved."""
    cases = read_cases(path)
    make_new(output)
    with closing(open_chat(settings)) as model, (output / "results.jsonl").open("w", encoding="utf-8") as results:
        for case in cases:
            images = {f"{case.id}_{i}.png": draw_shapes(shapes) for i, shapes in enumerate(case.images, 1)}
            for name, pixels in images.items():
                (output / name).write_bytes(encode_png(pixels))
            *earlier, current = images.values()
            names = (case.previous.activity, case.previous.phase) if case.previous else None
            started_s = time.monotonic()
            row: dict[str, Any] = {"id": case.id, "images": list(images), "expected": case.expected, "response": None}
            try:
                row["response"] = captioning.ask(model, earlier[0] if earlier else None, current, names)
                row |= {"passed": True, **vars(captioning.parse(row["response"]))}
            except ModelError as error:
                row |= {"passed": False, "error": str(error)}
            row["elapsed_s"] = round(time.monotonic() - started_s, 2)
            print(json.dumps(row, ensure_ascii=False), file=results, flush=True)
            yield row
