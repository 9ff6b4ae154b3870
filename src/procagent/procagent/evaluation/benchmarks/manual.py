"""The benchmark of loading a long manual: once to index it, and again as a later run would."""

import ctypes
import multiprocessing
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from procagent_agent.knowledge.knowledge_base import KnowledgeBase
from procagent_agent.knowledge.questions import Question
from procagent_agent.models.embedding import Embedder
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.host.paths import config_dir, models_dir
from procagent_runtime.models.catalog import ModelSpec

from .workload import Row, Workload

PAGES, BUDGET_S = 200, 1.0
SYSTEMS = ["hydraulic", "cooling", "fuel", "brake", "steering", "exhaust", "intake", "drive", "lift", "feed"]
UNITS = ["pump", "valve", "filter", "motor", "gearbox", "manifold", "cylinder", "sensor", "coupling", "tank"]
UNITS += ["fan", "hose", "pulley", "clutch", "heater", "nozzle", "shaft", "spindle", "damper", "regulator"]
PARTS = ["bolt", "nut", "screw", "clamp", "bracket", "cover", "plug", "collar", "flange", "stud", "seal", "washer"]
ADVICE = (
    "Check the {part} of the {unit} for wear after every {number} hours of work.",
    "Leave the {part} of the {unit} to cool for {number} minutes before you touch it.",
    "The {part} of the {unit} must stand {number} mm clear of the frame.",
)
TORQUE = "Tighten the {part} of the {unit} to {number} Nm."


@dataclass(frozen=True)
class Load:
    """One loading of the manual, and the answers that it then gave."""

    load_s: float
    question_s: float
    answers: list[str]


def measure(workload: Workload) -> Iterator[Row]:
    """Each load is in a new process, which has its embedder but has not seen the manual."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "manual.pdf")
        facts = write_manual(path, PAGES)[:: PAGES // 20]
        first, *later = (
            _load_afresh(workload.ours.agent.embedder, path, [question for question, _ in facts])
            for _ in range(1 + workload.repeats)
        )
    load_s, question_s = median(one.load_s for one in later), median(one.question_s for one in later)
    right = [sum(fact == text for (_, fact), text in zip(facts, one.answers, strict=True)) for one in (later[0], first)]
    detail = (
        f"{load_s:.2f} s against a budget of {BUDGET_S:g} s, and {first.load_s:.1f} s the first time, for a made-up "
        f"PDF of {PAGES} pages. Search: {question_s:.3f} s; right: {right[0]} against {right[1]}, of {len(facts)}"
    )
    yield Row("manual_load", load_s / BUDGET_S, 1.0, detail, at_most=True)


def write_manual(path: Path, pages: int) -> list[tuple[str, str]]:
    """Writes a PDF with a heading and 24 sentences to a page. Returns a question on each page, with its answer."""
    dice, document, facts = np.random.default_rng(0), pypdfium2.PdfDocument.new(), []
    for unit in [f"{system} {unit}" for system in SYSTEMS for unit in UNITS][:pages]:
        page, parts = document.new_page(595, 842), dice.permutation(PARTS).tolist()
        _put_text(document, page, f"The {unit}", 18, 760)
        lines = [
            form.format(part=part, unit=unit, number=dice.integers(5, 200))
            for part in parts
            for form in (TORQUE, ADVICE[dice.integers(len(ADVICE))])
        ]
        for place, line in enumerate(lines):
            _put_text(document, page, line, 11, 720 - 26 * place)
        page.gen_content()
        facts.append((f"What is the torque for the {parts[3]} of the {unit}?", lines[6]))
    document.save(path)
    return facts


def _put_text(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, text: str, size: float, y: float) -> None:
    line = pdfium.FPDFPageObj_NewTextObj(document, b"Helvetica", size)
    letters = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
    pdfium.FPDFText_SetText(line, ctypes.cast(letters, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPageObj_Transform(line, 1, 0, 0, 1, 60, y)
    pdfium.FPDFPage_InsertObject(page, line)


def _load_afresh(embedder: ModelSpec, path: Path, questions: list[str]) -> Load:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_load, embedder, path, questions).result()


def _load(spec: ModelSpec, path: Path, questions: list[str]) -> Load:
    embedder, procedure = Embedder(spec), load_task(str(config_dir() / "demo/task")).procedure
    os.environ.update(PROCAGENT_MODELS=str(models_dir()), PROCAGENT_CACHE=str(path.parent))
    started_s = time.perf_counter()
    knowledge = KnowledgeBase(embedder, procedure, [path])
    loaded_s = time.perf_counter()
    found = [knowledge.find(Question.of(question), procedure.steps[:1]) for question in questions]
    question_s = (time.perf_counter() - loaded_s) / len(questions)
    return Load(loaded_s - started_s, question_s, [each[0].passage.text if each else "" for each in found])
