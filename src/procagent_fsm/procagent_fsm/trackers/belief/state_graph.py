"""The states of the belief, made from the rules as they are needed, and the odds of moving between them.

A state is a hypothesis of what has been done, and a mode: a step in hand, a step revisited, or a pause.
In a long procedure only the moves to nearby steps are made beforehand. A move to any other is made once it is seen.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, allowed, is_legal, judge

from .durations import Table
from .past_answers import PastAnswers
from .transitions import Transitions
from .tuning import Tuning

States = NDArray[np.int64]
OPTIONAL = 0.5
SETTING_UP = 0.1  # before the first step, what looks like a much later one is usually preparation
OWED, UNDOING = 0.03, 0.1  # most people do not go back unless they are told to
HELD = 0.3
MOST_OVERLOOKED = 3  # repetitions in a row
FEW_STEPS = 40  # in a procedure of no more, every step is near
MOST_OPEN, AHEAD = 12, 4  # in a longer one: so many of the steps that are allowed, and so many after those
Moves = tuple[States, Table]  # where to, and with what probability


@dataclass
class _Expansion:
    """What has been worked out about the moves from one hypothesis."""

    open_steps: tuple[int, ...]
    legal_odds: Table
    near: set[int]
    total: float = 1.0  # what the odds are divided by
    moves: dict[int | None, Moves] = field(default_factory=dict)  # to each far step, and under None to the near ones


class StateGraph:
    """Numbers the states, and finds the successors of each hypothesis when they are first needed."""

    def __init__(
        self,
        procedure: Procedure,
        tuning: Tuning,
        past_answers: PastAnswers,
        unreliability: Table,
        overlooked: Table,
        transitions: Transitions | None,
    ) -> None:
        """By step, `overlooked` has the odds that a repetition was done and not seen, though it is not minor."""
        self._unreliability, self._overlooked, self._transitions = unreliability, overlooked, transitions
        self._procedure, self._tuning, self._past_answers = procedure, tuning, past_answers
        self.pause = 2 * len(procedure.steps)
        self.modes = self.pause + 1
        self.hypotheses: list[Hypothesis] = []
        self._numbers: dict[tuple[Hypothesis, tuple[int, ...]], int] = {}
        self._expansions: dict[int, _Expansion] = {}
        self._usual_odds = np.array([OPTIONAL if step.optional else 1 for step in procedure.steps])

    def revisit(self, step: int) -> int:
        return len(self._procedure.steps) + step

    def state(self, hypothesis: Hypothesis, mode: int) -> int:
        # In rounds, what comes next depends on the last steps as well as on the counts.
        lately = hypothesis.path[-2:] if self._transitions else ()
        number = self._numbers.setdefault((hypothesis, lately), len(self.hypotheses))
        if number == len(self.hypotheses):
            self.hypotheses.append(hypothesis)
        return number * self.modes + mode

    def is_expanded(self, number: int) -> bool:
        return number in self._expansions

    def successors(self, number: int) -> Moves:
        """The states that can follow a hypothesis by way of a near step or a pause."""
        if number not in self._expansions:
            hypothesis = self.hypotheses[number]
            open_steps = allowed(self._procedure, hypothesis.progress)
            near = self._near(hypothesis, open_steps)
            expansion = _Expansion(open_steps, self._legal_odds(hypothesis, open_steps), near)
            moves = [move for step in sorted(near) for move in self._moves(hypothesis, step, expansion)]
            far = [step for step in open_steps if step not in near and not hypothesis.progress.skipped[step]]
            total = sum(odds for *_, odds in moves) + float(expansion.legal_odds[far].sum())
            if total < 1:
                moves.append((hypothesis, self.pause, 1 - total))
            expansion.total = max(total, 1)
            expansion.moves[None] = self._as_states(moves, expansion)
            self._expansions[number] = expansion
        return self._expansions[number].moves[None]

    def is_far(self, number: int, step: int) -> bool:
        """Whether `successors` has left out the moves to a step. It and the next two take an expanded hypothesis."""
        return step not in self._expansions[number].near

    def knows_jump(self, number: int, step: int) -> bool:
        return step in self._expansions[number].moves

    def jump(self, number: int, step: int) -> Moves:
        """The states that can follow a hypothesis by way of a far step."""
        expansion = self._expansions[number]
        if step not in expansion.moves:
            moves = list(self._moves(self.hypotheses[number], step, expansion))
            expansion.moves[step] = self._as_states(moves, expansion)
        return expansion.moves[step]

    def _near(self, hypothesis: Hypothesis, open_steps: tuple[int, ...]) -> set[int]:
        size, last = len(self._procedure.steps), hypothesis.path[-1] if hypothesis.path else -1
        if size <= FEW_STEPS:
            return set(range(size))
        # People tend to go on in the file's order, so the steps after the last one come first.
        nearest = sorted(open_steps, key=lambda step: (step - last - 1) % size)[:MOST_OPEN]
        further = max([last, *nearest]) + 1
        return {*hypothesis.path[-1:], *self._past_answers.held, *nearest, *range(further, min(size, further + AHEAD))}

    def _as_states(self, moves: list[tuple[Hypothesis, int, float]], expansion: _Expansion) -> Moves:
        states = np.array([self.state(after, mode) for after, mode, _ in moves], np.int64)
        return states, np.array([odds for *_, odds in moves]) / expansion.total

    def _moves(self, hypothesis: Hypothesis, i: int, expansion: _Expansion) -> Iterator[tuple[Hypothesis, int, float]]:
        """The ways of going on with one step: the hypothesis afterwards, the mode and the odds."""
        procedure, tuning, progress = self._procedure, self._tuning, hypothesis.progress
        step = procedure.steps[i]
        if not step.is_watched:
            return
        ruling = judge(procedure, progress, i)
        held = ruling.order is Order.EARLY and self._past_answers.is_held(i, ruling.missing)
        if held or hypothesis.path[-1:] == (i,):
            resume = tuning.resume_in_rounds if procedure.has_rounds else tuning.resume
            yield hypothesis, self.revisit(i), HELD if held else resume
        elif step.repeatable and progress.counts[i] and not step.recurring:
            yield hypothesis, self.revisit(i), tuning.touch_up
        if ruling.order is Order.LEGAL:
            yield hypothesis.then(procedure, i), i, expansion.legal_odds[i]
        elif ruling.order is Order.LATE:
            if i in expansion.open_steps:
                yield from self._late(hypothesis, i)
        elif ruling.order is Order.SPENT:
            if not (step.repeatable or step.minor) and progress.counts[i] == step.count:
                yield hypothesis.then(procedure, i), i, tuning.extra * self._past_answers.doubt(i, ())
        elif not held:
            yield from self._early(hypothesis, i, ruling.missing)

    def _legal_odds(self, hypothesis: Hypothesis, open_steps: tuple[int, ...]) -> Table:
        """By step: its odds of coming next, should it be legal."""
        procedure, progress = self._procedure, hypothesis.progress
        if self._transitions is None:
            choices = sum(not progress.skipped[step] for step in open_steps)
            return np.asarray(self._usual_odds / max(1, choices))
        legal = [is_legal(procedure, progress, i) for i in range(len(procedure.steps))]
        odds = self._transitions.after(hypothesis.path) * np.array([*legal, not open_steps])
        return np.asarray(odds / (odds.sum() or 1))

    def _late(self, hypothesis: Hypothesis, step: int) -> Iterator[tuple[Hypothesis, int, float]]:
        procedure, last = self._procedure, hypothesis.last
        if self._past_answers.reopened or procedure.has_removals:
            # Where removals are reported, an early step stays on until one is.
            yield hypothesis.then(procedure, step), step, 1.0 if step in self._past_answers.reopened else OWED
            return
        only_prepared = last in hypothesis.faults and procedure.steps[last[0]].minor
        if not only_prepared:
            yield hypothesis.then(procedure, step), step, OWED
        if last in hypothesis.faults:
            # Going straight back usually means undoing the early step, which then has to be done again.
            undone = hypothesis.without_last(procedure)
            if judge(procedure, undone.progress, step).order is not Order.EARLY:
                yield undone.then(procedure, step), step, 1.0 if only_prepared else UNDOING

    def _early(
        self, hypothesis: Hypothesis, step: int, missing: tuple[int, ...]
    ) -> Iterator[tuple[Hypothesis, int, float]]:
        procedure, held = self._procedure, self._past_answers.held
        admitted = {lacking for early, lacks in held.items() if early in missing for lacking in lacks}
        major = {other for other in missing if not procedure.steps[other].minor}
        if missing and major <= admitted | held.keys():
            # Nothing new is wrong: a minor step went unseen, or the person has gone on from a mistake they admitted.
            passed = [other for other in missing if other not in admitted]
            odds = self._tuning.unseen * math.prod(self._unreliability[m] ** 3 for m in passed if m not in held)
            yield hypothesis.then(procedure, *passed, step), step, odds
            return
        if 0 < len(missing) <= MOST_OVERLOOKED and (odds := math.prod(self._overlooked[m] for m in missing)):
            yield hypothesis.then(procedure, *missing, step), step, odds
        # A minor step can be where a new piece of work is begun too early. The policy waits for that work.
        prepares = (
            sum(other in major for other in missing) == 1 and not hypothesis.progress.counts[step] and hypothesis.path
        )
        if prepares or not procedure.steps[step].minor:
            further = min(max(0, sum(other in major for other in missing) - 1), 6)
            if any(procedure.steps[other].recurring for other in missing):
                further = max(missing.count(other) for other in missing) - 1  # a whole round is one mistake
            odds = self._tuning.early * self._tuning.further**further * self._past_answers.doubt(step, missing)
            odds *= self._tuning.preparing if procedure.steps[step].minor else 1
            odds *= SETTING_UP if further and not hypothesis.path else 1
            yield hypothesis.then(procedure, step), step, odds
