"""The forward filter: probability by state, tempo and age, held to a beam so that a tick has a bounded cost."""

import numpy as np
from numpy.typing import NDArray

from procagent_fsm.formats.fit import Confusions, Fit
from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.model.procedure import Procedure

from . import durations
from .durations import Table
from .emissions import Emissions, GradedEmissions
from .past_answers import PastAnswers
from .state_graph import StateGraph, States
from .transitions import Transitions
from .tuning import Tuning

BEAM = 64
NEGLIGIBLE = 1e-7
EXPANSIONS_A_TICK = 3
WORTH_EXPANDING = 1e-6
JUMPS_A_TICK = 2  # hypotheses for which the move to a far step is worked out
HEAD_START = 4.0  # a near step gathers mass before it is seen; a far one is given as much when it first is
MOST_HYPOTHESES = 10_000


class Belief:
    """A probability distribution over the states of the `StateGraph`."""

    def __init__(
        self, procedure: Procedure, fit: Fit, confusions: Confusions | None, tuning: Tuning, past_answers: PastAnswers
    ) -> None:
        self._procedure, self._tuning, self._past_answers = procedure, tuning, past_answers
        self._hazards, self._pause_share = durations.hazards(procedure, fit), fit.pause_share
        graded = confusions is not None and confusions.graded
        self._emissions = (GradedEmissions if graded else Emissions)(procedure, confusions, tuning)
        often_missed = [
            graded and step.is_watched and (step.recurring or not fit.is_seen(step.id)) for step in procedure.steps
        ]
        self._overlooked = tuning.overlooked * self._emissions.unreliability**3 * np.array(often_missed)
        self._transitions = Transitions(procedure, fit.sequences, tuning, graded) if procedure.has_rounds else None
        self._graph = self._new_graph()
        self._states: NDArray[np.int64] = np.zeros(0, np.int64)
        self._mass: Table = durations.tempo_prior()[None, :, None]
        self._ticks = 0
        self._seen: int | None = None  # the step that stood out in the last tick

    @property
    def weights(self) -> Table:
        """One for each state in the beam."""
        return np.asarray(self._mass.sum(axis=(1, 2)))

    def follow_variant(self, procedure: Procedure) -> None:
        """Go by another variant's rules, from the next `reset`."""
        self._procedure = procedure

    def favoured(self, scores: Table) -> int | None:
        return self._emissions.favoured(scores)

    def doing(self, step: int) -> Table:
        """For each state in the beam, 1 if that step is in hand or revisited."""
        modes = self._states % self._graph.modes
        return np.asarray((modes == step) | (modes == self._graph.revisit(step)), np.float64)

    def steps_under_way(self) -> list[int]:
        """The steps that are in hand or revisited in any state of the beam."""
        modes = self._states % self._graph.modes
        return sorted(set((modes[modes != self._graph.pause] % len(self._procedure.steps)).tolist()))

    def hypotheses(self, weights: Table | None = None) -> dict[Hypothesis, float]:
        """The probability of each hypothesis, the likeliest first."""
        numbers, where = np.unique(self._states // self._graph.modes, return_inverse=True)
        totals = np.bincount(where, self.weights if weights is None else weights).astype(np.float64)
        totals /= totals.sum()
        found: dict[Hypothesis, float] = {}
        for number, total in zip(numbers.tolist(), totals.tolist(), strict=True):
            hypothesis = self._graph.hypotheses[number]
            found[hypothesis] = found.get(hypothesis, 0.0) + total
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def reset(self, guesses: list[tuple[Hypothesis, int | None, bool, float]]) -> None:
        """Believe only these: a hypothesis, the step being done if any, whether as a revisit, and a weight.

        What has been learnt of the person's tempo is kept.
        """
        tempo = self._mass.sum(axis=(0, 2))
        graph = self._graph = self._new_graph()
        states = [
            graph.state(hypothesis, graph.pause if step is None else graph.revisit(step) if again else step)
            for hypothesis, step, again, _ in guesses
        ]
        self._states, self._mass = np.array(states), np.zeros((len(states), len(tempo), len(durations.WIDTHS)))
        self._mass[:, :, 0] = np.outer([weight for *_, weight in guesses], tempo)
        self._mass /= self._mass.sum()

    def weigh(self, factors: Table) -> None:
        """Multiply each state in the beam by a likelihood."""
        self._mass *= factors[:, None, None]
        self._mass /= self._mass.sum()

    def tick(self, scores: Table) -> None:
        """Move on by one tick, in which the recognizer gave these scores."""
        graph = self._graph
        ending = self._mass * self._hazards[self._states % graph.modes]
        self._mass -= ending
        self._ticks += 1
        durations.grow_older(self._mass, self._ticks)
        fit = self._emissions.evidence(scores)
        targets, inflow = self._flow(ending.sum(axis=2), self._standing_out(fit))

        states, where = np.unique(np.concatenate([self._states, targets]), return_inverse=True)
        kept, entered = where[: len(self._states)], where[len(self._states) :]
        fresh = np.stack([np.bincount(entered, column, len(states)) for column in inflow.T], axis=1).astype(np.float64)
        fresh *= fit[states % graph.modes, :1]
        self._mass *= fit[self._states % graph.modes][:, None, self._emissions.stage_of_age]

        totals = fresh.sum(axis=1)
        totals[kept] += self.weights
        best = np.argsort(-totals, kind="stable")[:BEAM]
        best = best[totals[best] > NEGLIGIBLE * totals[best[0]]]
        rows = np.full(len(states), -1)
        rows[kept] = np.arange(len(kept))
        mass = np.where((rows[best] >= 0)[:, None, None], self._mass[rows[best]], 0.0)
        mass[:, :, 0] = fresh[best]
        self._states, self._mass = states[best], mass / totals[best].sum()
        if len(graph.hypotheses) > MOST_HYPOTHESES:
            self._forget_the_pruned()

    def _new_graph(self) -> StateGraph:
        missed = (self._emissions.unreliability, self._overlooked)
        return StateGraph(self._procedure, self._tuning, self._past_answers, *missed, self._transitions)

    def _standing_out(self, fit: Table) -> int | None:
        """The step that a tick's evidence is best for, if that is better than for a pause."""
        step = int(fit[: len(self._procedure.steps), 0].argmax())
        return step if fit[step, 0] > fit[-1, 0] else None

    def _flow(self, ended: Table, seen: int | None) -> tuple[States, Table]:
        """Where the mass that ended in this tick goes: states, with repeats, and mass by tempo.

        It goes to the steps that are near each hypothesis, and to the step that is `seen` however far away that is.
        """
        graph = self._graph
        numbers, modes = np.divmod(self._states, graph.modes)
        pausing = ended * np.where(modes == graph.pause, 0.0, self._pause_share)[:, None]
        targets, inflow = [numbers * graph.modes + graph.pause], [pausing]
        unique, where = np.unique(numbers, return_inverse=True)
        moving = np.zeros((len(unique), ended.shape[1]))
        np.add.at(moving, where, ended - pausing)
        sizes, budget, jumps = moving.sum(axis=1), EXPANSIONS_A_TICK, JUMPS_A_TICK
        sources, moves = [], []
        head_start, self._seen = 1.0 if seen == self._seen else HEAD_START, seen
        for i in np.argsort(-sizes, kind="stable").tolist():
            number = int(unique[i])
            if not graph.is_expanded(number):
                if not budget or sizes[i] < WORTH_EXPANDING:
                    continue
                budget -= 1
            sources.append(i)
            moves.append(graph.successors(number))
            if seen is None or not graph.is_far(number, seen):
                continue
            if not graph.knows_jump(number, seen):
                if not jumps or sizes[i] < WORTH_EXPANDING:
                    continue
                jumps -= 1
            sources.append(i)
            far_states, far_odds = graph.jump(number, seen)
            moves.append((far_states, head_start * far_odds))
        if moves:
            states, odds = zip(*moves, strict=True)
            targets += states
            inflow.append(np.concatenate(odds)[:, None] * moving[sources].repeat([len(one) for one in odds], axis=0))
        return np.concatenate(targets), np.concatenate(inflow)

    def _forget_the_pruned(self) -> None:
        old, self._graph = self._graph, self._new_graph()
        pairs = (divmod(int(state), old.modes) for state in self._states)
        self._states = np.array([self._graph.state(old.hypotheses[number], mode) for number, mode in pairs])
