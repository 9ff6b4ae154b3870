"""What really happened in a recording, by its labels and the task's rules."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent.datasets.step_files import Span
from procagent.training.demonstrations import demonstration
from procagent_fsm.model.guards import Counts
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, Progress, advance, judge

SLACK_S = 2.0  # labels and decisions are only so exact


@dataclass(frozen=True)
class Repetition:
    step: int
    number: int
    start_s: float
    end_s: float
    mistake: bool  # it jumps over a step that is not minor
    after: Progress


class Truth:
    def __init__(self, procedure: Procedure, spans: Sequence[Span]) -> None:
        self.procedure, self.spans = procedure, spans
        self._demo = demonstration(procedure, Path(), list(spans), None)
        self.major = [i for i, step in enumerate(procedure.steps) if not step.minor]
        self.repetitions: list[Repetition] = []
        progress = Progress.start(procedure)
        for repetition in self._demo.repetitions:
            ruling = judge(procedure, progress, repetition.step)
            unlabelled = bool(ruling.missing) and not set(ruling.missing) & set(self.major)
            for step in (*(ruling.missing if unlabelled else ()), repetition.step):
                progress = advance(procedure, progress, step)
            mistake = (
                ruling.order is Order.EARLY and not unlabelled and bool(ruling.missing or repetition.step in self.major)
            )
            self.repetitions.append(
                Repetition(
                    repetition.step,
                    progress.counts[repetition.step],
                    repetition.start_s,
                    repetition.end_s,
                    mistake,
                    progress,
                )
            )
        self.mistakes = [repetition for repetition in self.repetitions if repetition.mistake]
        self._starts = [repetition.start_s for repetition in self.repetitions]

    def progress(self, t_s: float) -> Progress:
        begun = bisect.bisect(self._starts, t_s)
        return self.repetitions[begun - 1].after if begun else Progress.start(self.procedure)

    def shown(self, t_s: float) -> int | None:
        return self._demo.step_at(t_s)

    def state(self, t_s: float) -> int | None:
        """The step being done, or else the last one that was."""
        return next((one.step for one in reversed(self._demo.stretches) if one.start_s <= t_s), None)

    def repetition(self, step: int, number: int, t_s: float) -> Repetition | None:
        """If it has begun by then."""
        begun = (repetition for repetition in self.repetitions if repetition.start_s <= t_s + SLACK_S)
        return next(
            (repetition for repetition in begun if (repetition.step, repetition.number) == (step, number)), None
        )

    def has_begun(self, step: int, number: int, t_s: float) -> bool:
        return self.progress(t_s + SLACK_S).counts[step] >= number

    def agrees(self, counts: Counts, t_s: float) -> bool:
        least, most = (self.progress(t_s + slack_s).counts for slack_s in (-SLACK_S, SLACK_S))
        return all(least[step] <= counts[step] <= most[step] for step in self.major)

    def is_legal(self, step: int, number: int, t_s: float) -> bool:
        """Whether a sighting of this step fits the task's order, given what has really been done."""
        last = [
            repetition
            for repetition in self.repetitions
            if repetition.step == step and repetition.start_s <= t_s + SLACK_S
        ][-1:]
        if repetition := self.repetition(step, number, t_s) or (last[0] if last and self.state(t_s) == step else None):
            return not repetition.mistake
        times = (t_s, t_s + SLACK_S)
        return any(judge(self.procedure, self.progress(t), step).order in (Order.LEGAL, Order.LATE) for t in times)
