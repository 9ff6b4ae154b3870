"""A study's files: JSON, CSV, and one HTML page that needs nothing else."""

import itertools
import json
import os
import platform
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from procagent.datasets.csv_tables import as_csv
from procagent.jobs.cache import Memo, digest
from procagent.jobs.destinations import check_writable
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir, has_gpu
from procagent_runtime.io.documents import Document
from procagent_runtime.io.swaps import swapping

from .runner import FORMAT

WORK = ".work"
SHARE, PLAIN = "{:.1%}", "{:.2f}"
MEASURES = {
    "state_accuracy": ("State accuracy", SHARE),
    "sequence_adherence": ("Sequence adherence", SHARE),
    "routing_f1": ("Routing F1", PLAIN),
    "decisions_right": ("Decisions right", SHARE),
    "progress": ("Progress", SHARE),
    "furthest_step": ("Furthest step right", SHARE),
    "false_alarms": ("False alarms", PLAIN),
    "mistakes_caught": ("Mistakes caught", SHARE),
    "early_steps_caught": ("Early steps caught", SHARE),
    "adherence_with_cuts": ("Adherence, with a step cut", SHARE),
    "false_alarms_with_cuts": ("False alarms, with a step cut", PLAIN),
    "delay_s": ("Delay, s", "{:.1f}"),
    "questions": ("Questions asked", PLAIN),
    "check_ins": ("Check-ins", PLAIN),
    "verifier_calls": ("Verifier calls", "{:.1f}"),
    "response_s": ("Response, s", PLAIN),
    "prediction_s": ("Prediction, s", PLAIN),
    "model_load": ("Model time a second", PLAIN),
    "cores": ("Cores in use", PLAIN),
    "memory_gb": ("Memory, GB", "{:.1f}"),
    "wall_s": ("Time a trial, s", "{:.1f}"),
}
MOST_TIMELINES, MOST_DETAILED = 12, 12
Entries = Sequence[Mapping[str, Any]]


def open_output(folder: Path, subject: str) -> Memo:
    """Claim the output folder, and return its cache.

    It must be new or empty, or that of an earlier study of the same subject, which is then resumed.
    """
    check_writable(folder)
    mark = folder / WORK / f"{digest(subject)}.study"
    if folder.exists() and not mark.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files; name a new folder, or that of this study to resume")
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.touch()
    return Memo(folder / WORK)


def shown(name: str, value: float) -> str:
    """A measure's value, formatted for people."""
    return MEASURES.get(name, (name, PLAIN))[1].format(value)


def summary_rows(entries: Entries) -> list[dict[str, Any]]:
    """The mean of every measure, for each configuration."""
    return [
        {
            "configuration": entry["name"],
            **{name: one["mean"] for name, one in (entry["figures"] | entry["costs"]).items()},
        }
        for entry in entries
    ]


def write_study(folder: Path, entries: Entries, conditions: Mapping[str, Any]) -> None:
    tables = {"figures.csv": list(_figure_rows(entries)), "trials.csv": list(_trial_rows(entries))}
    _write(folder, {"conditions": conditions, "configurations": entries}, tables | {"answers.csv": _answers(entries)})


def write_proposers(folder: Path, rows: Entries) -> None:
    _write(folder, {"proposers": rows}, {"proposers.csv": rows})


def _write(folder: Path, content: Mapping[str, Any], tables: Mapping[str, Entries]) -> None:
    machine = {"processor": platform.machine(), "cores": len(os.sched_getaffinity(0)), "gpu": has_gpu()}
    report = {"format": FORMAT, "machine": machine, **content}
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    layout: jinja2.Template = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    helpers = {"shown": shown, "titles": MEASURES, "columns": _columns, "matrix": _matrix, "timelines": _timelines}
    paper = Document.read(config_dir() / "study/paper.yaml").data
    files = {"report.json": json.dumps(report, indent=1), "report.html": layout.render(report, paper=paper, **helpers)}
    try:
        with swapping(folder, removed=tables) as made:
            for name, text in (files | {name: as_csv(rows) for name, rows in tables.items() if rows}).items():
                # Spreadsheets read UTF-8 only after its mark.
                encoding = "utf-8-sig" if name in tables else "utf-8"
                (made / name).write_text(text, encoding, errors="replace", newline="")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}; run the same command again to resume") from None


def _figure_rows(entries: Entries) -> Iterator[dict[str, Any]]:
    for entry in entries:
        for name, found in (entry["figures"] | entry["costs"]).items():
            yield {"configuration": entry["name"], "measure": name, **found}
        for judge in entry["judges"]:
            for name, found in judge["marks"].items():
                beside = {"judge": judge["model"], "judge_agreement": judge["agreement"][name]}
                yield {"configuration": entry["name"], "measure": name, **found, **beside}


def _trial_rows(entries: Entries) -> Iterator[dict[str, Any]]:
    for setup, trial in ((entry["name"], trial) for entry in entries for trial in entry["trials"]):
        means = {name: round(sum(v) / len(v), 4) for name, v in (trial["figures"] | trial["costs"]).items() if v}
        yield {"configuration": setup, "input": trial["input"], "cut": trial["cut"], **means}


def _answers(entries: Entries) -> list[dict[str, Any]]:
    return [
        {"configuration": entry["name"], "input": trial["input"]}
        | {name: value for name, value in answer.items() if name not in ("facts", "marks")}
        for entry in entries
        for trial in entry["trials"]
        for answer in trial["answers"]
    ]


def _columns(entries: Entries, part: str) -> list[str]:
    found = dict.fromkeys(name for entry in entries for name in entry[part])
    return [*(name for name in MEASURES if name in found), *(name for name in found if name not in MEASURES)]


def _steps(trials: Entries) -> list[str]:
    true = (repetition[2] for trial in trials for repetition in trial["truth"])
    return list(dict.fromkeys([*true, *(step for trial in trials for _, step in trial["held"] if step)]))


def _matrix(entry: Mapping[str, Any]) -> tuple[list[str], list[list[float]]]:
    """The steps, and for each true one the share of candidates at which each was held."""
    cells: Counter[tuple[str, str]] = Counter()
    for true, held, count in (cell for trial in entry["trials"] for cell in trial["confusions"]):
        cells[true, held] += count
    steps = [*_steps(entry["trials"]), ""]
    totals = {true: sum(cells[true, held] for held in steps) for true in steps}
    return steps, [[cells[true, held] / max(1, totals[true]) for held in steps] for true in steps]


def _timelines(entries: Entries) -> tuple[dict[str, int], list[dict[str, Any]]]:
    """Each step's hue, and bars of (start, end, step) for the first inputs."""
    entries = entries[:MOST_DETAILED]
    hues = {step: (210 + 137 * i) % 360 for i, step in enumerate(_steps([t for e in entries for t in e["trials"]]))}
    whole = (trials for trials in zip(*(entry["trials"] for entry in entries), strict=True) if not trials[0]["cut"])
    lines = []
    for trials in itertools.islice(whole, MOST_TIMELINES):
        truth = trials[0]["truth"]
        length_s = max(1.0, truth[-1][1], *(trial["length_s"] for trial in trials))
        mistakes = [(start_s, True) for start_s, _, _, mistake in truth if mistake]
        rows = [("labels", [repetition[:3] for repetition in truth], mistakes)]
        for entry, trial in zip(entries, trials, strict=True):
            pairs = itertools.pairwise([*trial["held"], (length_s, "")])
            rows.append((entry["name"], [(a, b, step) for (a, step), (b, _) in pairs if step], trial["asked"]))
        lines.append({"input": trials[0]["input"], "length_s": length_s, "rows": rows})
    return hues, lines
