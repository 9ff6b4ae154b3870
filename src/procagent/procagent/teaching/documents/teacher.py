"""Teaches a task from a document, or revises one that was, and fits it to any takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from procagent.jobs.cache import WORK_FOLDER, Memo
from procagent.jobs.destinations import check_writable
from procagent.jobs.progress import note, progress
from procagent.teaching.findings import Take
from procagent.teaching.installing import installing
from procagent.teaching.models import TeachingModels
from procagent.teaching.review import labels_of
from procagent.teaching.teacher import TeachingSummary
from procagent.training import trainer
from procagent.training.demonstrations import demonstration
from procagent_fsm.formats import versions
from procagent_fsm.formats.editable import EditableTask
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.review import Review
from procagent_fsm.formats.task import (
    FIT_FILE,
    IMAGES_FOLDER,
    REVIEW_FILE,
    TASK_FILE,
    WEIGHTS_FILE,
    Task,
    read_task,
)
from procagent_fsm.formats.versions import Version
from procagent_fsm.model.procedure import MAX_STEPS
from procagent_perception.proposer.head import Head
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_bytes, saved_like
from procagent_runtime.manuals.blocks import tidy
from procagent_runtime.manuals.reading import read_manual
from procagent_runtime.models.profiles import Profile

from . import demonstrations, review
from .drafting import draft
from .outline import Outline, missed_steps, outline_of
from .revision import Revision
from .steps import DraftStep, steps_of, with_ids


@dataclass(frozen=True)
class DocumentSummary(TeachingSummary):
    """What `procagent teach` reports of a document, beside what it does of takes."""

    version: int
    changes: list[str]
    unplaced: int


@dataclass(frozen=True)
class Fitting:
    """The takes that go with a document, and how to fit them."""

    takes: Sequence[Take]
    profile: Profile
    shots: int | None
    clips: int


def teach(path: Path, name: str, out: Path, force: bool, fitting: Fitting) -> DocumentSummary:
    """With `force`, a task that is there is put aside whole. Without, one that came from a document is revised."""
    copy = f"document{path.suffix}" if path.name == REVIEW_FILE or path.name[0] == "." else tidy(path.name)
    last = None if force else Version.of(out)
    if last:
        check_writable(out)
    else:
        is_in_place = (out / copy).resolve() == path.resolve() or (out / versions.VERSIONS_FOLDER).is_dir()
        trainer.check_destination(out, force, () if is_in_place else (REVIEW_FILE, copy))
    outline, steps = _read(path)
    name, document = name or outline.title or tidy(path.stem.replace("_", " ")) or "Task", read_bytes(path)
    if last and not fitting.takes and last.document == document and _is_whole(last.task, document):
        raise InputError(
            f"{out} was taught from this very document; add --force to draft it afresh, without your edits"
        )
    number, revision = versions.last_number(out) + 1, Revision(last.draft, last.task.source) if last else None
    if revision:
        revision.keep_ids(steps)
    with_ids(steps, revision.ids if revision else ())
    drafted = draft(name, copy, number, steps)
    parse_procedure(drafted, path)
    changes = (revision.apply(drafted) or ["No step has changed."]) if revision else []
    task = revision.task if revision else EditableTask(drafted)
    matched = match_takes(task, out, fitting) if fitting.takes else None
    source, disagreements = task.text() if revision or matched else drafted, matched.disagreements if matched else []
    changes += _needed_edits(source, out)
    with installing(out, last.task if last else None) as new:
        made = new.folder
        if last and revision:
            _keep_training(last.task, revision.reworded, tuple(task.steps), made)
        (made / TASK_FILE).write_bytes(saved_like(source, last.task.path) if last else source.encode())
        accuracy = train_on(read_task(made / TASK_FILE), matched, fitting, out) if matched else None
        fit = Fit.read(made / FIT_FILE) if (made / FIT_FILE).exists() else Fit()
        for step in (step for step in steps if step.picture):
            (made / IMAGES_FOLDER).mkdir(exist_ok=True)
            (made / IMAGES_FOLDER / step.entry["picture"]).write_bytes(step.picture)
        versions.keep_present_task(out, last.task.procedure.version if last else number - 1, made)
        versions.record(made, number, drafted, copy, document)
        outdated, moved = versions.make_the_notes(out, number, copy, made)
        new.removed += outdated
        changes += moved
        page = review.page(name, number, outline, steps, changes, disagreements, fit)
        data = review.data(outline, steps, changes, disagreements)
        if matched:
            data.takes = labels_of(matched.spans)
        elif revision:
            kept = set(task.steps) - set(revision.reworded)
            earlier = Review.read(out).takes
            data.takes = {take: [one for one in labels if one.step in kept] for take, labels in earlier.items()}
        data.write(made)
        (made / REVIEW_FILE).write_bytes(page.encode(errors="replace"))
    doubts = sum(len(step.doubts) for step in steps) + len(disagreements) + len(missed_steps(outline))
    counts = (len(fitting.takes), len(task.steps), doubts)
    return DocumentSummary(
        str(out), str(out / REVIEW_FILE), *counts, accuracy, fit.sight, number, changes, len(outline.unplaced)
    )


def _is_whole(task: Task, document: bytes) -> bool:
    """Whether a task still has its notes and its review."""
    notes = task.path.with_name(task.procedure.document)
    return notes.is_file() and read_bytes(notes) == document and task.path.with_name(REVIEW_FILE).exists()


def _read(path: Path) -> tuple[Outline, list[DraftStep]]:
    note(f"reading {path.name}")
    outline = outline_of(read_manual(path, progress))
    if not outline.instructions:
        raise InputError(
            f"{path}: no procedure was found in it: no numbered steps, table of steps or sentences that say what to do"
        )
    if len(outline.instructions) > MAX_STEPS:
        raise InputError(
            f"{path}: this has {len(outline.instructions)} steps, and a task at most {MAX_STEPS}; split it"
        )
    note(f"drafting {len(outline.instructions)} steps")
    return outline, steps_of(outline)


def match_takes(task: EditableTask, out: Path, fitting: Fitting) -> demonstrations.Matched:
    with TeachingModels(fitting.profile, Memo(out / WORK_FOLDER)) as models:
        matched = demonstrations.match(fitting.takes, parse_procedure(task.text(), out / TASK_FILE), models)
    if not any(matched.spans.values()):
        raise InputError(
            f"{fitting.takes[0].path}: no take shows a step of the document; label them with its steps' numbers"
        )
    demonstrations.give_to_the_camera(task, matched)
    return matched


def train_on(task: Task, matched: demonstrations.Matched, fitting: Fitting, out: Path) -> float | None:
    """Fits a task in its own folder. `out` only holds what has been worked out of the takes."""
    note(f"fitting {len(task.procedure.steps)} steps")
    shown = [(take, spans) for take, spans in matched.spans.items() if spans]
    demos = [demonstration(task.procedure, take.path, spans, take.source) for take, spans in shown]
    demos = demos if task.procedure.needs_proposer else [replace(demo, source=None) for demo in demos]
    memo = Memo(out / WORK_FOLDER)
    return trainer.train(
        task, demos, task.path.parent, fitting.profile, fitting.shots, fitting.clips, None, memo
    ).held_out_accuracy


def _keep_training(last: Task, reworded: Sequence[str], steps: tuple[str, ...], folder: Path) -> None:
    """Writes what was learned to a folder. What was learned of a step no longer holds once its words have changed."""
    if last.path.with_name(FIT_FILE).exists():
        durations = {step: x for step, x in last.fit.durations.items() if step in steps and step not in reworded}
        sight = {step: x for step, x in last.fit.sight.items() if step in steps and step not in reworded}
        last.fit.model_copy(update={"durations": durations, "sight": sight}).write(folder / FIT_FILE)
    if last.weights:
        head = Head.read(last.weights)
        replace(head, info=head.info.model_copy(update={"revised_steps": steps})).write(folder / WEIGHTS_FILE)


def _needed_edits(source: str, out: Path) -> list[str]:
    """An edit of the author's may name a step that the document no longer has."""
    try:
        parse_procedure(source, out / TASK_FILE)
    except InputError as error:
        return [f"To mend before it can run: {error}"]
    return []
