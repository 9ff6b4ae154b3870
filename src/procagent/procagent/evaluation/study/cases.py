"""Cases: the inputs of a study, each with its task and its labels; and mistakes, made by cutting steps out of them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from procagent.datasets.labels.spans import LONGEST_S
from procagent.datasets.pairing import labels_of
from procagent.datasets.step_files import (
    Span,
    is_step_file,
    note_unmatched,
    read_step_file,
    unmatched_labels,
    without,
)
from procagent.evaluation.scoring.scorer import CAUGHT_WITHIN_S
from procagent.evaluation.scoring.truth import Truth
from procagent.jobs.cache import fingerprint, task_fingerprint
from procagent_fsm.formats.task import Task
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import Profile

PREPARATION_S = 1.6  # a cut starts this long before a repetition, to take its pick-up too


@dataclass(frozen=True)
class Case:
    """One input to follow, with the labels that say what really happens in it."""

    name: str
    group: str  # cases of one build are not independent
    task: Task
    given: Source | Sequence[Span]  # a recording, or a recognizer's output
    labels: Sequence[Span]
    cut: str = ""  # the step that was cut out, to make a mistake
    ends_early: bool = False  # it stops soon after that mistake

    @cached_property
    def truth(self) -> Truth:
        return Truth(self.task.procedure, self.labels)

    @property
    def length_s(self) -> float:
        return max(span.end_s for span in self.labels)

    @property
    def key(self) -> object:
        """All that a result depends on, for the cache."""
        given = fingerprint(self.given) if isinstance(self.given, Source) else self.given
        return self.name, task_fingerprint(self.task), given, self.labels, self.cut


def load_cases(task: Task, paths: Sequence[Path], topic: str, folder: Path | None, profile: Profile) -> list[Case]:
    """A case for each path. A step file that comes with its own recording, as by `takes/*`, is just its labels."""
    if any(step.evidence for step in task.procedure.steps):
        raise InputError(f"{task.path}: steps with evidence of their own are evaluated by `procagent eval scenario`")
    cases, used = [], set[Path]()
    for path in sorted(dict.fromkeys(paths), key=is_step_file):
        if path.resolve() in used:
            continue
        if is_step_file(path) and not folder:
            raise InputError(f"{path} is a recognizer's output; give --labels, a folder with its true step file")
        origin, labels = labels_of(path, topic, folder, [one for one in paths if not is_step_file(one)])
        if origin.resolve() in used and not is_step_file(path):
            raise InputError(f"{origin} would label two recordings; give {path} another name")
        used.add(origin.resolve())
        given = read_step_file(path) if is_step_file(path) else Source.recording(path, topic)
        if isinstance(given, Source):
            given.probe(profile.camera.width)
        cases.append(case := Case(str(path), str(origin), task, given, labels))
        if not case.truth.repetitions:
            raise InputError(f"{origin}: no label names a step of {task.procedure.id}")
    said = [span for case in cases if not isinstance(case.given, Source) for span in case.given]
    note_unmatched(unmatched_labels(task.procedure, [*said, *(span for case in cases for span in case.labels)]))
    return cases


def cut_cases(case: Case) -> list[Case]:
    """Every case with a mistake that can be cut from a recognizer's output for a correct take."""
    return [*with_left_out_steps(case), *with_early_steps(case)]


def with_left_out_steps(case: Case) -> Iterator[Case]:
    """The case without the last repetition of a step that a later one needs: once for each such step."""
    repetitions, major = case.truth.repetitions, _major_places(case)
    for at, i in enumerate(major[:-1]):
        if _is_last_of_its_step(case, i):
            first = major[at - 1] + 1 if at else 0  # with the minor steps that lead to it
            cut = _cut(case, repetitions[i].step, repetitions[first].start_s, repetitions[i + 1].start_s)
            if cut.given and cut.truth.mistakes:
                yield cut


def with_early_steps(case: Case) -> Iterator[Case]:
    """The case with a repeated step stopped short, after each of its repetitions, so that the next step comes early.

    For a LACK table, these are the flips after one, two and three legs. Each ends when an alarm would be too late.
    """
    repetitions = case.truth.repetitions
    runs = [list(run) for _, run in itertools.groupby(_major_places(case), lambda i: repetitions[i].step)]
    for run, following in itertools.pairwise(runs):
        if not _is_last_of_its_step(case, run[-1]):
            continue
        for i in run[1:]:
            start_s = repetitions[i].start_s - PREPARATION_S
            cut = _cut(case, repetitions[i].step, start_s, repetitions[following[0]].start_s)
            cut = replace(_cut(cut, repetitions[i].step, start_s + CAUGHT_WITHIN_S, LONGEST_S), ends_early=True)
            if cut.given and cut.truth.mistakes:
                yield cut


def _major_places(case: Case) -> list[int]:
    """Where the major steps are among the true repetitions; nowhere, for a case that cannot be cut."""
    truth = case.truth
    if isinstance(case.given, Source) or truth.mistakes:
        return []
    return [i for i, repetition in enumerate(truth.repetitions) if repetition.step in truth.major]


def _is_last_of_its_step(case: Case, place: int) -> bool:
    repetitions = case.truth.repetitions
    return repetitions[place].number == repetitions[-1].after.counts[repetitions[place].step]


def _cut(case: Case, step: int, start_s: float, end_s: float) -> Case:
    assert not isinstance(case.given, Source)
    given, labels = (without(spans, start_s, end_s) for spans in (case.given, case.labels))
    return replace(case, given=given, labels=labels, cut=case.task.procedure.ids[step])
