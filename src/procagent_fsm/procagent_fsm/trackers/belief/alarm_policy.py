"""Decides on alarms: which hypothesis the step history should show, and whether a mistake is likely enough to ask.

The belief tracker raises an alarm for each new fault in the hypothesis that is chosen here. Two simpler alarms need no
policy, since a broken guard is all that they go by: the vote tracker's (trackers/vote.py), and the one about a count
that the person states (engine/corrections.py).
"""

import itertools
import operator
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from procagent_fsm.model.hypothesis import Hypothesis, Repetition
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Progress

from .durations import Table
from .tuning import Tuning

CANDIDATES = 6
PLAUSIBLE = 0.25
SURE_ENOUGH_TO_STAY = 0.7
MINOR_WEIGHT = 0.7
SKIP_WEIGHT = 0.25
QUIETEST, STRICTEST = 0.99, 0.3  # the probability of a mistake at which it asks, at strictness 0 and 1


class AlarmPolicy:
    """Chooses a hypothesis by its expected miscounts. `strictness` sets how likely a mistake must be."""

    def __init__(
        self, procedure: Procedure, tuning: Tuning, strictness: float, is_seen: Callable[[Hypothesis], bool]
    ) -> None:
        self._is_seen = is_seen
        self._tuning, self._minor = tuning, [step.minor for step in procedure.steps]
        self.strictness = strictness
        weights = np.array([MINOR_WEIGHT if step.minor else 1.0 for step in procedure.steps])
        self._weights = np.concatenate([weights, SKIP_WEIGHT * weights])

    @property
    def _alarm_above(self) -> float:
        return float(np.interp(self.strictness, (0, 0.5, 1), (QUIETEST, self._tuning.alarm_above, STRICTEST)))

    def choose(self, belief: dict[Hypothesis, float], current: Hypothesis) -> Hypothesis:
        """The hypothesis with the fewest expected miscounts, unless it accuses the person on too little."""
        if belief.get(current, 0.0) >= SURE_ENOUGH_TO_STAY:
            return current
        top = next(iter(belief.values()))
        options = [hypothesis for hypothesis, p in itertools.islice(belief.items(), CANDIDATES) if p >= PLAUSIBLE * top]
        options = [current, *(hypothesis for hypothesis in options if hypothesis != current)]
        losses = self.losses(belief, options)
        for i, option in enumerate(options[1:], 1):
            backwards = any(map(operator.lt, option.progress.counts, current.progress.counts))
            losses[i] += self._tuning.withdraw_margin if backwards else self._tuning.commit_margin
        for _, option in sorted(zip(losses.tolist(), options, strict=True), key=lambda pair: pair[0]):
            unfounded = any(
                self._suspicion(belief, repetition) < self._alarm_above
                for repetition in self.new_faults(option, current)
            )
            if option is current or (not unfounded and not self._only_prepares(option) and self._is_seen(option)):
                return option
        return current

    def losses(self, belief: dict[Hypothesis, float], options: list[Hypothesis]) -> Table:
        """The expected miscounts of each option."""
        likely = {hypothesis: p for hypothesis, p in belief.items() if p > 1e-3}
        truths, chosen = (np.array([_counters(one.progress) for one in group]) for group in (likely, options))
        return np.asarray(np.abs(chosen[:, None] - truths[None]) @ self._weights @ np.array(list(likely.values())))

    def new_faults(self, hypothesis: Hypothesis, current: Hypothesis) -> list[Repetition]:
        return sorted(hypothesis.faults - current.faults)

    def _only_prepares(self, hypothesis: Hypothesis) -> bool:
        """Whether it ends with a minor step that is early. That alone is no reason to speak."""
        return bool(hypothesis.faults) and self._minor[hypothesis.path[-1]] and hypothesis.last in hypothesis.faults

    def _suspicion(self, belief: dict[Hypothesis, float], fault: Repetition) -> float:
        return sum(p for hypothesis, p in belief.items() if fault in hypothesis.faults)


@lru_cache(maxsize=1 << 8)
def _counters(progress: Progress) -> Table:
    return np.array(progress.counts + progress.skipped, np.float64)
