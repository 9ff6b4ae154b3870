"""Demonstrations: a step file, and the recording that it labels if there is one."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from procagent.datasets.pairing import labels_of, stem_of, step_file_of
from procagent.datasets.step_files import Span, is_step_file, read_step_file, unmatched_labels
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, Progress, advance, judge
from procagent_perception.capture.reader import packets_in
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

LONGEST_BREAK_S = 10.0  # within one go


@dataclass(frozen=True)
class Stretch:
    step: int
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Demonstration:
    labels: Path
    source: Source | None
    stretches: tuple[Stretch, ...]  # the rows that name a step
    repetitions: tuple[Stretch, ...]  # the same, joined into one for each time that a step is done
    unmatched: tuple[str, ...]

    def step_at(self, t_s: float) -> int | None:
        return next((s.step for s in reversed(self.stretches) if s.start_s <= t_s < s.end_s), None)

    def class_at(self, t_s: float, nothing: int) -> int:
        step = self.step_at(t_s)
        return nothing if step is None else step


def load_demonstrations(procedure: Procedure, paths: list[Path], topic: str) -> list[Demonstration]:
    """A step file counts once with its recording: the one beside it, or else the one of its name that has none."""
    found: dict[Path, Demonstration] = {}
    paths = [inner for path in paths for inner in packets_in(path) or [path]]
    names = Counter(stem_of(path) for path in paths if not is_step_file(path))
    folders = {path.stem: path.parent for path in paths if is_step_file(path) and names[path.stem] == 1}
    for path in sorted(paths, key=is_step_file):
        if is_step_file(path):
            labels, spans = path, read_step_file(path)
        else:
            beside = step_file_of(path) if path.exists() else None
            labels, spans = labels_of(path, topic, None if beside else folders.get(stem_of(path)))
        if labels.resolve() not in found:
            source = None if is_step_file(path) else Source.recording(path, topic)
            found[labels.resolve()] = demonstration(procedure, labels, spans, source)
    demos = list(found.values())
    if not any(demo.repetitions for demo in demos):
        raise InputError(f"{demos[0].labels}: no label names a step of {procedure.id}: {listed(procedure.ids, 'or')}")
    return demos


def demonstration(procedure: Procedure, labels: Path, spans: list[Span], source: Source | None) -> Demonstration:
    named = [(span, step) for span in spans if (step := procedure.labelled(span.label)) is not None]
    named = [(span, step) for span, step in named if span.end_s > span.start_s]
    stretches = tuple(Stretch(step, span.start_s, span.end_s) for span, step in named)
    repetitions = _repetitions(procedure, [span for span, _ in named])
    return Demonstration(labels, source, stretches, repetitions, tuple(unmatched_labels(procedure, spans)))


def _repetitions(procedure: Procedure, spans: list[Span]) -> tuple[Stretch, ...]:
    """A row after one of the same step carries it on, unless the rules or the aliases say that it starts anew."""
    repetitions: list[Stretch] = []
    progress, last_label_index = Progress.start(procedure), None
    for span in spans:
        label_index = procedure.label_index(span.label)
        assert label_index is not None
        step = procedure.label_steps[label_index]
        order, aliases = judge(procedure, progress, step).order, procedure.steps[step].aliases
        restarts = bool(aliases) and label_index == procedure.label_index(aliases[0]) != last_label_index
        repeats = order is Order.LEGAL and label_index == last_label_index
        if repetitions and repetitions[-1].step == step and (order is Order.SPENT or not (restarts or repeats)):
            if span.start_s - repetitions[-1].end_s < LONGEST_BREAK_S:
                repetitions[-1] = Stretch(step, repetitions[-1].start_s, max(repetitions[-1].end_s, span.end_s))
        elif order is not Order.SPENT:
            repetitions.append(Stretch(step, span.start_s, span.end_s))
            progress = advance(procedure, progress, step)
        last_label_index = label_index
    return tuple(repetitions)
