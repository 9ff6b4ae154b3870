"""Notices, in the proposer's scores, that a part is being taken off again."""

from procagent_fsm.model.observations import Observation
from procagent_fsm.model.procedure import Procedure

SURE, GONE = 0.6, 0.3  # scores at which a removal is in view, and is over
LEAST_S = 1.5  # a camera must see it for this long, since a false one takes finished work away
LEAST_LABEL_S = 0.06  # two frames: a single one may lie on the border between two rows


class RemovalWatch:
    """Reports each removal once, when it has been in view for long enough."""

    def __init__(self, procedure: Procedure, is_certain: bool) -> None:
        """`is_certain` is for labels that people have written, which need not last."""
        undone = (procedure.steps[step].undoes for step in procedure.label_steps)
        self._labels = {label: step for label, step in enumerate(undone) if step is not None}
        self._least_s = LEAST_LABEL_S if is_certain else max(LEAST_S, procedure.watching.patience_s)
        self._seen_s: dict[int, float] = {}
        self._reported: set[int] = set()

    def observe(self, observation: Observation, passed_s: float) -> list[int]:
        """The steps whose removal this frame completes the evidence for."""
        scores = dict(observation.removals)
        for label, step in self._labels.items():
            scores[step] = scores.get(step, 0.0) + observation.scores[label]
        in_view = {step for step, score in scores.items() if score > GONE}
        self._seen_s = {step: self._seen_s.get(step, 0.0) + passed_s * (scores[step] >= SURE) for step in in_view}
        found = [step for step in sorted(in_view - self._reported) if scores[step] >= SURE]
        found = [step for step in found if self._seen_s[step] >= self._least_s]
        self._reported = (self._reported & in_view) | set(found)
        return found
