"""Teaches a task from a document, or revises one that was, and fits it to any takes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from procagent.jobs.cache import Memo
from procagent.jobs.destinations import check_writable
from procagent.jobs.progress import note, progress
from procagent.teaching.findings import Take
from procagent.teaching.models import TeachingModels
from procagent.teaching.teacher import WORK_FOLDER, TeachingSummary
from procagent.training import trainer
from procagent.training.demonstrations import demonstration
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import FIT_FILE, IMAGES_FOLDER, REVIEW_FILE, TASK_FILE, Task
from procagent_fsm.model.procedure import MAX_STEPS
from procagent_perception.proposer.head import Head
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.text import read_bytes
from procagent_runtime.manuals.blocks import tidy
from procagent_runtime.manuals.reading import read_manual
from procagent_runtime.models.profiles import Profile

from . import demonstrations, review, versions
from .drafting import draft
from .editable import EditableTask
from .outline import Outline, outline_of
from .revision import Revision
from .steps import DraftStep, steps_of, with_ids
from .versions import Version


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
    if last and last.document == document and not fitting.takes:
        raise InputError(
            f"{out} was taught from this very document; add --force to draft it afresh, without your edits"
        )
    earlier = last.task.procedure.version if last else versions.last_number(out)
    revision = Revision(last.draft, last.task.source) if last else None
    if revision:
        revision.keep_ids(steps)
    with_ids(steps, revision.ids if revision else ())
    drafted = draft(name, copy, earlier + 1, steps)
    parse_procedure(drafted, path)
    changes = (revision.apply(drafted) or ["No step has changed."]) if revision else []
    task = revision.task if revision else EditableTask(drafted)
    matched = _match(task, out, fitting) if fitting.takes else None
    source = task.text() if revision or matched else drafted
    fit = _without(last.task.fit, revision.reworded) if last and revision else Fit()
    try:
        if (out / TASK_FILE).exists():
            versions.put_aside(out, earlier, last is not None, copy)
        _write_pictures(out, steps)
        if last:
            _keep_training(last.task, fit, tuple(task.steps))
        accuracy = None
        if matched:
            weights = last.task.weights if last else None
            untrained = Task(
                out / TASK_FILE,
                source,
                hashlib.sha256(source.encode()).hexdigest(),
                parse_procedure(source),
                fit,
                weights,
            )
            accuracy, fit = _train(untrained, matched, fitting), Fit.read(out / FIT_FILE)
        disagreements = matched.disagreements if matched else []
        changes += _needed_edits(source, out)
        page = review.page(name, earlier + 1, outline, steps, changes, disagreements, fit)
        versions.record(out, earlier + 1, drafted, copy, document)
        replace_whole(out / REVIEW_FILE, page.encode(errors="replace"))
        replace_whole(out / TASK_FILE, source.encode())  # last, so that until then the same command can be given again
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    counts = (len(fitting.takes), len(task.steps), sum(len(step.doubts) for step in steps) + len(disagreements))
    return DocumentSummary(
        str(out), str(out / REVIEW_FILE), *counts, accuracy, fit.sight, earlier + 1, changes, len(outline.unplaced)
    )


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


def _match(task: EditableTask, out: Path, fitting: Fitting) -> demonstrations.Matched:
    with TeachingModels(fitting.profile, Memo(out / WORK_FOLDER)) as models:
        matched = demonstrations.match(fitting.takes, parse_procedure(task.text(), out / TASK_FILE), models)
    if not any(matched.spans.values()):
        raise InputError(
            f"{fitting.takes[0].path}: no take shows a step of the document; label them with its steps' numbers"
        )
    demonstrations.give_to_the_camera(task, matched)
    return matched


def _train(task: Task, matched: demonstrations.Matched, fitting: Fitting) -> float | None:
    note(f"fitting {len(task.procedure.steps)} steps")
    out, is_watched = task.path.parent, task.procedure.needs_proposer
    demos = [
        demonstration(task.procedure, take.path, spans, take.source) for take, spans in matched.spans.items() if spans
    ]
    demos = demos if is_watched else [replace(demo, source=None) for demo in demos]
    summary = trainer.train(
        task, demos, out, fitting.profile, fitting.shots, fitting.clips, None, Memo(out / WORK_FOLDER)
    )
    return summary.held_out_accuracy


def _without(fit: Fit, reworded: Sequence[str]) -> Fit:
    """What was learned of a step no longer holds once its words have changed."""
    kept = {
        key: {step: x for step, x in getattr(fit, key).items() if step not in reworded}
        for key in ("durations", "sight")
    }
    return fit.model_copy(update=kept)


def _keep_training(last: Task, fit: Fit, steps: tuple[str, ...]) -> None:
    if last.path.with_name(FIT_FILE).exists():
        fit.write(last.path.with_name(FIT_FILE))
    if last.weights:
        head, aside = Head.read(last.weights), last.weights.with_suffix(".tmp")
        replace(head, info=head.info.model_copy(update={"revised_steps": steps})).write(aside)
        aside.replace(last.weights)


def _write_pictures(out: Path, steps: Sequence[DraftStep]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for step in (step for step in steps if step.picture):
        (out / IMAGES_FOLDER).mkdir(exist_ok=True)
        replace_whole(out / IMAGES_FOLDER / step.entry["picture"], step.picture)


def _needed_edits(source: str, out: Path) -> list[str]:
    """An edit of the author's may name a step that the document no longer has."""
    try:
        parse_procedure(source, out / TASK_FILE)
    except InputError as error:
        return [f"To mend before it can run: {error}"]
    return []
