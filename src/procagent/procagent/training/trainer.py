"""Fits everything that the demonstrations allow, and writes the task."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent.datasets.pairing import stem_of, step_file_of
from procagent.datasets.step_files import note_unmatched, read_step_file
from procagent.jobs.cache import Memo
from procagent.jobs.destinations import check_writable
from procagent.jobs.progress import note
from procagent.offline.inputs import proposer_task_of
from procagent_fsm.formats.fit import Fit, Sight, VerifierRecord
from procagent_fsm.formats.task import FIT_FILE, IMAGES_FOLDER, TASK_FILE, WEIGHTS_FILE, Task, reference_images
from procagent_fsm.model.procedure import Procedure
from procagent_perception.proposer.head import Head
from procagent_perception.proposer.proposer import load_head
from procagent_runtime.errors import InputError
from procagent_runtime.io.swaps import swapping
from procagent_runtime.io.text import listed, saved_like
from procagent_runtime.models.profiles import Profile

from . import confusions
from .clip_verifier import fit_clip_verifier
from .demonstrations import Demonstration
from .durations import fit_durations
from .heads import Trained, fit_proposer
from .references import choose_references
from .sight import judge_sight
from .verifier_record import measure_verifier


@dataclass(frozen=True)
class Summary:
    """What `procagent train` reports. Its fields are the keys of the JSON line."""

    out: str
    demonstrations: int
    shots: int
    held_out_accuracy: float | None  # of frames, each demonstration judged by a head fitted on the others
    verifier_trust: dict[str, float]
    sight: dict[str, Sight]


def check_destination(out: Path, force: bool, others: Sequence[str]) -> None:
    """Refuses an unusable `out` before the slow work. `others` names what will be written beside the task."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; --out takes a folder")
    if (out / TASK_FILE).exists() and not force:
        raise InputError(f"{out} already holds a task; choose another folder, or add --force to replace it")
    if not force and (taken := [name for name in others if (out / name).exists()]):
        raise InputError(f"{out} already holds {listed(taken)}; choose another folder, or add --force to replace that")
    check_writable(out)


def train(
    task: Task,
    demos: list[Demonstration],
    out: Path,
    profile: Profile,
    shots: int | None,
    clips: int,
    recognized: Path | None,
    memo: Memo,
    finetune: bool = False,
) -> Summary:
    """Fits the task and writes it to `out`.

    With step files alone, the task keeps the proposer and the verifier's record that it had.
    """
    procedure = task.procedure
    note_unmatched(label for demo in demos for label in demo.unmatched)
    confused = dict(task.fit.confusions)
    changes: dict[str, object] = {"confusions": confused}
    if recognized:
        pairs = [(demo, read_step_file(_recognizer_output(demo, recognized))) for demo in demos]
        confused["step_files"] = confusions.of_step_files(procedure, pairs)
    filmed = [demo for demo in demos if demo.source]
    if finetune and not filmed:
        raise InputError("fine-tuning needs recordings, and only step files are given")
    if not filmed:
        try:
            load_head(proposer_task_of(task))
        except InputError as error:
            raise InputError(f"{error}, with the recordings as well as the step files") from None
    head, count, accuracy = None, 0, None
    if filmed:
        trained = fit_proposer(task, filmed, shots, profile, memo, finetune)
        truth, count = trained.learnt, len(trained.learnt)
        confused.pop("proposer", None)
        if trained.held_out and not trained.by_results:
            confused["proposer"] = confusions.of_proposer(procedure, trained.held_out)
        by_motion, accuracy = trained.head.info.sees == "motion", trained.accuracy
        changes["sight"] = judge_sight(task, filmed, trained) if by_motion else {}
        if unseen := [step.id for i, step in enumerate(procedure.steps) if i not in truth and not step.evidence]:
            note(f"warning: no recording shows {listed(unseen)}, so the proposer will never report that")
        if len(procedure.ids) not in truth:
            note(
                "note: every frame is labelled. Leave some idle seconds in a take, to teach it what nothing looks like"
            )
        rendered = all(demo.source and demo.source.is_rendered() for demo in filmed)
        changes["footage"] = "rendered" if rendered else "real"
        changes["by_results"] = trained.by_results
        head, changes["verifier"] = with_verifier(procedure, trained, filmed, profile, clips, memo)
    fit = fit_durations(procedure, demos, task.fit).model_copy(update=changes)
    write_task(task, out, head, fit, choose_references(procedure, filmed, profile))
    trust = {step: round(tally.trust, 2) for step, tally in fit.verifier.steps.items()} if fit.verifier else {}
    return Summary(str(out), len(demos), count, accuracy, trust, fit.sight)


def with_verifier(
    procedure: Procedure, trained: Trained, demos: list[Demonstration], profile: Profile, clips: int, memo: Memo
) -> tuple[Head, VerifierRecord | None]:
    """The head with any clip verifier added, and the record of whichever verifier the profile has."""
    if not clips or trained.by_results:  # then the steps look alike, so a verifier has nothing to go by
        return trained.head, None
    if trained.head.info.sees == "motion" and profile.verifier.clip_encoder:
        return fit_clip_verifier(procedure, trained.head, demos, profile, clips, memo)
    return trained.head, measure_verifier(procedure, demos, profile, clips, memo)


def _recognizer_output(demo: Demonstration, folder: Path) -> Path:
    return step_file_of(demo.labels, folder=folder) or folder / f"{stem_of(demo.labels)}.csv"


def write_task(task: Task, out: Path, head: Head | None, fit: Fit, pictures: dict[str, bytes]) -> None:
    """Writes a fitted task as one change, so a crash or a full disk cannot spoil a task that is already there."""
    try:
        with swapping(out, [WEIGHTS_FILE]) as made:
            fit.write(made / FIT_FILE)
            # In its own folder, the task and its notes may have been edited meanwhile.
            if task.path.resolve() != (out / TASK_FILE).resolve():
                (made / TASK_FILE).write_bytes(saved_like(task.source, task.path))
                for path in task.notes:
                    shutil.copyfile(path, made / path.name)
            if head:
                head.write(made / WEIGHTS_FILE)
            elif task.weights:
                shutil.copyfile(task.weights, made / WEIGHTS_FILE)
            _add_pictures(task, out, made / IMAGES_FOLDER, pictures)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None


def _add_pictures(task: Task, out: Path, made: Path, pictures: dict[str, bytes]) -> None:
    """Writes the steps' pictures. A step that has one in `out` keeps it, since it may be the user's own."""
    new = {}
    for name in {step.briefing.picture for step in task.procedure.steps} - {""}:
        source = task.path.with_name(IMAGES_FOLDER) / name
        if source.is_file() and not (out / IMAGES_FOLDER / name).exists():
            new[name] = source.read_bytes()
    own, there = reference_images(task.path), reference_images(out / TASK_FILE)
    for step in (step for step in task.procedure.ids if step not in there):
        if step in own:
            new[own[step].name] = own[step].read_bytes()
        elif step in pictures:
            new[f"{step}.jpg"] = pictures[step]
    for name, data in new.items():
        made.mkdir(exist_ok=True)
        (made / name).write_bytes(data)
