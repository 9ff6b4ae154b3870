"""The inputs of a study, each with its task and its labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from procagent.datasets.pairing import labels_of
from procagent.datasets.step_files import Span, is_step_file, note_unmatched, read_step_file, unmatched_labels, without
from procagent.jobs.cache import fingerprint, task_print
from procagent_fsm.formats.task import Task
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import Profile

from .truth import Truth


@dataclass(frozen=True)
class Case:
    name: str
    group: str  # cases of one build are not independent
    task: Task
    given: Source | Sequence[Span]  # a recording, or a recognizer's output
    labels: Sequence[Span]
    cut: str = ""  # the step that was cut out, to make a mistake

    @cached_property
    def truth(self) -> Truth:
        return Truth(self.task.procedure, self.labels)

    @property
    def length_s(self) -> float:
        return max(span.end_s for span in self.labels)

    @property
    def key(self) -> object:
        given = fingerprint(self.given) if isinstance(self.given, Source) else self.given
        return self.name, task_print(self.task), given, self.labels, self.cut


def load_cases(task: Task, paths: Sequence[Path], topic: str, folder: Path | None, profile: Profile) -> list[Case]:
    """A step file that is given along with its own recording, as by `takes/*`, is that recording's labels."""
    if any(step.evidence for step in task.procedure.steps):
        raise InputError(f"{task.path}: steps with evidence of their own are evaluated by `procagent eval scenario`")
    cases, used = [], set[Path]()
    for path in sorted(dict.fromkeys(paths), key=is_step_file):
        if path.resolve() in used:
            continue
        if is_step_file(path) and not folder:
            raise InputError(f"{path} is a recognizer's output; give --labels, a folder with its true step file")
        origin, labels = labels_of(path, topic, folder)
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


def with_mistakes(case: Case) -> Iterator[Case]:
    """A recognizer's output for a correct take, once without the last go of each step that a later one needs."""
    truth = case.truth
    if isinstance(case.given, Source) or truth.mistakes:
        return
    major = [i for i, repetition in enumerate(truth.repetitions) if repetition.step in truth.major]
    for at, i in enumerate(major[:-1]):
        repetition = truth.repetitions[i]
        if repetition.number == truth.repetitions[-1].after.counts[repetition.step]:
            # With the minor steps that lead to it.
            start_s, end_s = truth.repetitions[major[at - 1] + 1 if at else 0].start_s, truth.repetitions[i + 1].start_s
            given, labels = (without(spans, start_s, end_s) for spans in (case.given, case.labels))
            cut = replace(case, given=given, labels=labels, cut=case.task.procedure.ids[repetition.step])
            if given and cut.truth.mistakes:
                yield cut
