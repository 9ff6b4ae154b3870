"""Measures confusions: what a recognizer reports while each step is really being done."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from procagent.datasets.step_files import Span, labels_at_rate
from procagent_fsm.formats.fit import ONSET_S, Confusions, Shares, StepConfusions
from procagent_fsm.model.procedure import Procedure

from .demonstrations import Demonstration
from .heads import HeldOut

SAMPLES_A_SECOND = 10
LEAST_SHARE = 0.002


def of_proposer(procedure: Procedure, held_out: Sequence[HeldOut]) -> Confusions:
    """The proposer's confusions, from its held-out scores."""
    scores, truth = np.concatenate([one.scores for one in held_out]), np.concatenate([one.classes for one in held_out])

    def row(label: int) -> Shares:
        return _shares(zip(procedure.ids, scores[truth == label].mean(axis=0)[:-1], strict=True))

    steps = {step: StepConfusions(onset=row(i), body=row(i)) for i, step in enumerate(procedure.ids) if i in truth}
    nothing = row(len(procedure.ids)) if np.any(truth == len(procedure.ids)) else None
    return Confusions(steps=steps, nothing=nothing, graded=held_out[0].times_s is not None)


def of_step_files(procedure: Procedure, pairs: list[tuple[Demonstration, list[Span]]]) -> Confusions:
    """Another recognizer's confusions, from demonstrations that each come with its output for the same take."""
    seen: dict[tuple[int | None, bool], Counter[int | None]] = defaultdict(Counter)
    for demo, spans in pairs:
        for t_s, label in labels_at_rate(spans, SAMPLES_A_SECOND):
            repetition = next(
                (repetition for repetition in demo.repetitions if repetition.start_s <= t_s < repetition.end_s), None
            )
            stage = (repetition.step, t_s - repetition.start_s < ONSET_S) if repetition else (demo.step_at(t_s), False)
            seen[stage][procedure.label_index(label)] += 1

    def row(*stages: tuple[int | None, bool]) -> Shares:
        counts = next(seen[stage] for stage in stages if seen[stage])
        return _shares((label_index, counts[i] / counts.total()) for i, label_index in enumerate(procedure.labels))

    steps = {
        step: StepConfusions(onset=row((i, True), (i, False)), body=row((i, False), (i, True)))
        for i, step in enumerate(procedure.ids)
        if seen[i, True] or seen[i, False]
    }
    return Confusions(steps=steps, nothing=row((None, False)) if seen[None, False] else None)


def _shares(pairs: Iterable[tuple[str, float]]) -> Shares:
    return {label: round(float(share), 3) for label, share in pairs if share >= LEAST_SHARE}
