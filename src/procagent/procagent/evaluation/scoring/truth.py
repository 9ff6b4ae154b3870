"""The ground truth: what really happened in a recording, by its labels and the task's rules."""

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
    """One time that a step was really done."""

    step: int
    number: int  # from 1
    start_s: float
    end_s: float
    mistake: bool  # it breaks the order, and not just among minor steps
    left_out: tuple[int, ...]  # the major steps that it jumps over
    after: Progress


class Truth:
    """A recording's true repetitions, progress and mistakes. A *major* step is one that is not minor.

    A minor step that the labels lack is taken as done, since labellers often pass over one.
    """

    def __init__(self, procedure: Procedure, spans: Sequence[Span]) -> None:
        self.procedure, self.spans = procedure, spans
        self._demo = demonstration(procedure, Path(), list(spans), None)
        self.major = [i for i, step in enumerate(procedure.steps) if not step.minor]
        self.repetitions: list[Repetition] = []
        progress = Progress.start(procedure)
        for done in self._demo.repetitions:
            ruling = judge(procedure, progress, done.step)
            left_out = tuple(step for step in ruling.missing if step in self.major)
            unlabelled = () if left_out else ruling.missing
            for step in (*unlabelled, done.step):
                progress = advance(procedure, progress, step)
            mistake = ruling.order is Order.EARLY and not unlabelled and (bool(left_out) or done.step in self.major)
            number = progress.counts[done.step]
            self.repetitions.append(
                Repetition(done.step, number, done.start_s, done.end_s, mistake, left_out, progress)
            )
        self.mistakes = [repetition for repetition in self.repetitions if repetition.mistake]
        self._starts = [repetition.start_s for repetition in self.repetitions]

    def progress(self, t_s: float) -> Progress:
        begun = bisect.bisect(self._starts, t_s)
        return self.repetitions[begun - 1].after if begun else Progress.start(self.procedure)

    def shown(self, t_s: float) -> int | None:
        """The step being done, if any."""
        return self._demo.step_at(t_s)

    def state(self, t_s: float) -> int | None:
        """The step being done, or else the last one that was."""
        return next((one.step for one in reversed(self._demo.stretches) if one.start_s <= t_s), None)

    def repetition(self, step: int, number: int, t_s: float) -> Repetition | None:
        """That repetition of the step, if it has begun by then."""
        return next((one for one in self._begun(step, t_s) if one.number == number), None)

    def has_begun(self, step: int, number: int, t_s: float) -> bool:
        return self.progress(t_s + SLACK_S).counts[step] >= number

    def agrees(self, counts: Counts, t_s: float) -> bool:
        """Whether these counts are right for every major step."""
        least, most = self._bounds(t_s)
        return all(least[step] <= counts[step] <= most[step] for step in self.major)

    def agrees_on_furthest(self, counts: Counts, t_s: float) -> bool:
        """Whether the furthest major step in these counts is the right one, and its own count right."""
        least, most = self._bounds(t_s)
        return self._furthest(least) <= self._furthest(counts) <= self._furthest(most)

    def is_legal(self, step: int, number: int, t_s: float) -> bool:
        """Whether this step, if seen now, fits the task's order given what has really been done."""
        repetition, begun = self.repetition(step, number, t_s), self._begun(step, t_s)
        if repetition is None and begun and self.state(t_s) == step:
            repetition = begun[-1]
        if repetition:
            return not repetition.mistake
        times = (t_s, t_s + SLACK_S)
        return any(judge(self.procedure, self.progress(t), step).order in (Order.LEGAL, Order.LATE) for t in times)

    def _begun(self, step: int, t_s: float) -> list[Repetition]:
        return [one for one in self.repetitions if one.step == step and one.start_s <= t_s + SLACK_S]

    def _bounds(self, t_s: float) -> tuple[Counts, Counts]:
        return self.progress(t_s - SLACK_S).counts, self.progress(t_s + SLACK_S).counts

    def _furthest(self, counts: Counts) -> tuple[int, int]:
        return max(((step, counts[step]) for step in self.major if counts[step]), default=(-1, 0))
