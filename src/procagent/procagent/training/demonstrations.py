"""Demonstrations: a step file, and the recording that it labels if there is one."""

from dataclasses import dataclass
from pathlib import Path

from procagent.datasets.pairing import is_subtitles, labels_of, note_lone_step_file, unpacked
from procagent.datasets.step_files import Span, is_step_file, may_hold_labels, read_step_file, unmatched_labels
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, Progress, advance, judge
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

LONGEST_BREAK_S = 10.0  # within one repetition


@dataclass(frozen=True)
class Stretch:
    """A time during which one step is being done."""

    step: int
    start_s: float
    end_s: float


@dataclass(frozen=True)
class Demonstration:
    """One take's labels as steps of a procedure. `labels` is the file that holds them."""

    labels: Path
    source: Source | None
    stretches: tuple[Stretch, ...]  # the rows that name a step
    repetitions: tuple[Stretch, ...]  # the same, joined into one for each time that a step is done
    unmatched: tuple[str, ...]
    is_partial: bool = False  # what was done outside its stretches is not known

    def step_at(self, t_s: float) -> int | None:
        return next((s.step for s in reversed(self.stretches) if s.start_s <= t_s < s.end_s), None)

    def class_at(self, t_s: float, nothing: int) -> int:
        """The step being done at that time, or else the class `nothing`; -1 if that is not known."""
        if (step := self.step_at(t_s)) is not None:
            return step
        return -1 if self.is_partial else nothing


def load_demonstrations(procedure: Procedure, paths: list[Path], topic: str) -> list[Demonstration]:
    """One demonstration for each recording and lone step file. `datasets.pairing` says what belongs together."""
    demos, used = [], set[Path]()
    paths = [inner for path in paths for inner in unpacked(path)]
    paths = [path for path in paths if not is_subtitles(path)] or paths  # a glob may bring them along
    for path in sorted(paths, key=is_step_file):
        if path.resolve() in used:
            continue
        if may_hold_labels(path):
            labels, spans, source = path, read_step_file(path), None
            note_lone_step_file(path, paths)
        else:
            labels, spans = labels_of(path, topic, given=paths)
            source = Source.recording(path, topic)
        used |= {path.resolve(), labels.resolve()}
        demos.append(demonstration(procedure, labels, spans, source))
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
    """Joins rows into repetitions.

    A row after one of the same step carries it on, unless the rules or the aliases say that it starts anew.
    """
    repetitions: list[Stretch] = []
    progress, last_label_index = Progress.start(procedure), None
    for span in spans:
        label_index = procedure.label_index(span.label)
        assert label_index is not None
        step = procedure.label_steps[label_index]
        if (undone := procedure.steps[step].undoes) is not None:
            repetitions.append(Stretch(step, span.start_s, span.end_s))
            counts = tuple(max(0, count - (i == undone)) for i, count in enumerate(progress.counts))
            progress, last_label_index = Progress(counts, progress.skipped), label_index
            continue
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
