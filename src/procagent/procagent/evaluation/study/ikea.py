"""Cases from IKEA ASM's test split: its videos, after training on the other split, or recognizers' output for them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from procagent.datasets.ikea_asm import VIDEO, Build, of_split, read_builds
from procagent.datasets.step_files import Span, read_step_file
from procagent.evaluation.scoring.truth import Truth
from procagent.jobs.cache import Memo, digest, fingerprint, task_fingerprint
from procagent.jobs.progress import note
from procagent.training import trainer
from procagent.training.confusions import of_step_files
from procagent.training.demonstrations import Demonstration, demonstration
from procagent.training.verifier_record import MOST_CLIPS
from procagent_fsm.formats.task import TASK_FILE, Task, read_task
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.models.profiles import Profile

from .cases import Case

FOLDS = 5
CAVEAT = (
    "The constants of our tracker were chosen on builds of this test split, as the recognizers i3d_dev3 and p3d saw "
    "them, so its figures are somewhat optimistic. It also knows the recognizer's confusions, from other builds. "
    "The paper's tracker has the paper's settings, which were not tuned here."
)
SHORTEST_S, OF_EACH, TRAINED_ON, SHOTS = 100.0, 5, 29, 64  # the paper's
Outputs = dict[Build, dict[Path, list[Span]]]  # what each recognizer, by its folder, said of each build


def _builds(root: Path) -> tuple[dict[str, Task], list[Build], list[Build]]:
    """The shipped task of each kind of furniture that has one, then the builds to train on and to score."""
    builds = read_builds(root)
    kinds = sorted({build.furniture for build in builds})
    tasks = {kind: load_task(kind.lower()) for kind in kinds if (config_dir() / "tasks" / kind.lower()).is_dir()}
    known = [build for build in builds if build.furniture in tasks]
    orderly = [build for build in known if _is_orderly(Truth(tasks[build.furniture].procedure, build.labels))]
    if broken := len(of_split(known, "test")) - len(of_split(orderly, "test")):
        note(f"note: test builds whose own labels lack a step or break the order are left out: {broken}")
    return tasks, of_split(orderly, "train"), of_split(orderly, "test")


def filmed_cases(
    root: Path, paper_rule: bool, out: Path, profile: Profile, finetune: bool, verify: bool, memo: Memo
) -> list[Case]:
    """A case for each test video, with a task that is trained on the training split's videos and kept under `out`."""
    tasks, training, tests = _builds(root)
    cases = []
    for kind, task in tasks.items():
        own = [build for build in tests if build.furniture == kind and build.video]
        if own := _papers_choice(own, task) if paper_rule else own:
            taught = _varied([build for build in training if build.furniture == kind and build.video], TRAINED_ON)
            if not taught:
                raise InputError(f"{root}: no training build of {kind} has its video, so no proposer can be trained")
            sources = [(fingerprint(Source(video=str(build.video))), build.labels) for build in taught]
            key = (
                sources,
                task_fingerprint(task),
                profile.camera,
                profile.proposer,
                verify and profile.verifier,
                finetune,
            )
            folder = out / "tasks" / f"{task.procedure.id}-{digest(key)[:8]}"
            if not (folder / TASK_FILE).exists():
                note(f"training {task.procedure.id} on {len(taught)} builds")
                demos = [_demonstration(task, build) for build in taught]
                trainer.train(task, demos, folder, profile, SHOTS, MOST_CLIPS if verify else 0, None, memo, finetune)
            trained = read_task(folder / TASK_FILE)
            cases += [Case(b.name, b.name, trained, Source(video=str(b.video)), b.labels) for b in own]
    if not cases:
        raise InputError(
            f"{root}: no chosen test build has its video at FURNITURE/BUILD/{VIDEO}; or give --predictions"
        )
    return cases


def recognized_cases(
    root: Path, paper_rule: bool, folders: Sequence[Path], fitted_on: Sequence[Path] = ()
) -> list[Case]:
    """A case for each test build and each folder of a recognizer's step files.

    The shipped tasks' confusions come from these builds, so each build gets those of the other folds instead. They are
    fitted on the recognizers that are scored, unless `fitted_on` names the folders of others.
    """
    tasks, _, tests = _builds(root)
    outputs = _outputs(tests, folders)
    if empty := [folder for folder in folders if not any(folder in own for own in outputs.values())]:
        raise InputError(f"{empty[0]}: there is no FURNITURE/BUILD.csv of a test build in it")
    tests = scored = [build for build in tests if outputs[build]]
    if paper_rule:
        scored = [b for kind in tasks for b in _papers_choice([b for b in tests if b.furniture == kind], tasks[kind])]
    cases = [
        Case(str(folder / f"{build.name}.csv"), build.name, task, spans, build.labels)
        for task, builds in _folds(tasks, tests, _outputs(tests, fitted_on) if fitted_on else outputs)
        for build in builds
        if build in scored
        for folder, spans in outputs[build].items()
    ]
    if not cases:
        raise InputError(f"{root}: no test build meets the paper's rule")
    return cases


def _outputs(builds: list[Build], folders: Sequence[Path]) -> Outputs:
    return {
        build: {folder: read_step_file(path) for folder in folders if (path := folder / f"{build.name}.csv").exists()}
        for build in builds
    }


def _folds(tasks: dict[str, Task], tests: list[Build], outputs: Outputs) -> Iterator[tuple[Task, list[Build]]]:
    """Each fold's builds of one kind, with their task, whose confusions are fitted on the other folds."""
    for (kind, task), fold in itertools.product(tasks.items(), range(FOLDS)):
        others = [build for i, build in enumerate(tests) if i % FOLDS != fold]
        pairs = [(_demonstration(task, build), spans) for build in others for spans in outputs[build].values()]
        if own := [build for build in tests[fold::FOLDS] if build.furniture == kind]:
            confusions = {"step_files": of_step_files(task.procedure, pairs)} if pairs else {}
            yield replace(task, fit=task.fit.model_copy(update={"confusions": confusions})), own


def _demonstration(task: Task, build: Build) -> Demonstration:
    source = Source(video=str(build.video)) if build.video else None
    return demonstration(task.procedure, Path(build.name), list(build.labels), source)


def _is_orderly(truth: Truth) -> bool:
    """Whether a build's labels follow the task's order. They may stop before the last steps.

    The data set marks no mistakes, so a break in the order is taken for a missing label.
    """
    counts = truth.repetitions[-1].after.counts if truth.repetitions else ()
    whole = all(counts[i] in (0, truth.procedure.steps[i].count) for i in truth.major if counts)
    return bool(counts) and whole and not truth.mistakes


def _papers_choice(builds: list[Build], task: Task) -> list[Build]:
    return _varied([build for build in builds if _suits_the_paper(build, task)], OF_EACH)


def _suits_the_paper(build: Build, task: Task) -> bool:
    """Whether a build lasts over 100 s and shows one step at a time: no labels overlap, and none is passed over."""
    repetitions = Truth(task.procedure, build.labels).repetitions
    overlaps = any(b.start_s < a.end_s - 0.1 for a, b in itertools.pairwise(build.labels) if a.label and b.label)
    at_once = any(any(repetition.after.skipped) for repetition in repetitions)
    return build.labels[-1].end_s > SHORTEST_S and not (overlaps or at_once)


def _varied(builds: list[Build], count: int) -> list[Build]:
    """The builds that differ most in colour, surface, room and person, which their names hold. It is greedy."""
    chosen: list[Build] = []
    seen: set[tuple[int, str]] = set()

    def traits(build: Build) -> set[tuple[int, str]]:
        return set(enumerate(build.name.partition("/")[2].split("_")[1:5]))

    while len(chosen) < min(count, len(builds)):
        chosen.append(max((b for b in builds if b not in chosen), key=lambda b: len(traits(b) - seen)))
        seen |= traits(chosen[-1])
    return chosen
