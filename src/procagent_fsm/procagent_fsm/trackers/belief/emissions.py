"""How likely the recognizer is to report each label, given what the person is doing."""

import numpy as np

from procagent_fsm.formats.fit import ONSET_S, Confusions, Shares
from procagent_fsm.model.procedure import Procedure

from .durations import AGES_S, TICK_S, Table
from .tuning import Tuning

# Of a recognizer that has not been measured: right, nothing and wrong during a step; nothing during a pause.
RIGHT, BLANK, WRONG, IDLE = 0.6, 0.25, 0.15, 0.7
DOUBT = 0.1  # a measured one may still behave like that
TUNED_MISS_RATE = 0.35
ALIAS_FLOOR = 0.01
SCORE_FLOOR = 0.02
CLEAR_LEAD, SMOOTHING_S = 1.6, 0.75  # a step is seen once it scores so many times its usual, over so long
SETTLING_S = 6.0  # at the start, a person is taken to have been usual for this long


class Emissions:
    """The likelihoods for scores that are the shares of time in which each label was reported."""

    def __init__(self, procedure: Procedure, confusions: Confusions | None, tuning: Tuning) -> None:
        self._procedure, self._tuning = procedure, tuning
        self._owners = np.array((*procedure.label_steps, len(procedure.steps)))  # by label: its step
        known = confusions.steps if confusions else {}
        onset, body = [], []
        for i, step in enumerate(procedure.ids):
            onset.append(self._row(i, known[step].onset if step in known else None))
            body.append(self._row(i, known[step].body if step in known else None))
        pause = self._row(None, confusions.nothing if confusions else None)
        # By mode, then onset or body, then label.
        self._table = np.stack([[*onset, *body, pause], [*body, *body, pause]], axis=1)
        # By step: how often it is missed, from 1 for the recognizers that the tuning was done on down towards 0.
        hits = self._table[: len(onset), :, : len(onset)].mean(axis=1).diagonal()
        self.unreliability: Table = np.clip((1 - hits) / TUNED_MISS_RATE, 0, 1)
        self._by_label = np.ascontiguousarray(self._table.reshape(-1, self._table.shape[-1]).T)
        self.stage_of_age = (AGES_S[:-1] >= ONSET_S).astype(int)
        self._lately: Table = np.zeros(len(procedure.labels) + 1)

    def favoured(self, scores: Table) -> int | None:
        """The step that this tick's scores point to; the number of steps for nothing; None if they are unclear."""
        return int(self._by_step(scores).argmax())

    def evidence(self, scores: Table) -> Table:
        """What one tick of scores says for each mode and stage."""
        tuning = self._tuning
        repeated = tuning.habit * float(self.unreliability.max()) * float(self._lately @ scores)
        self._lately += (scores - self._lately) * TICK_S / tuning.habit_s
        given = np.flatnonzero(scores)  # of many labels, a tick has one or two
        likelihoods = (scores[given] @ self._by_label[given]).reshape(self._table.shape[:2])
        return np.asarray((likelihoods + repeated) ** (TICK_S / tuning.memory_s))

    def _by_step(self, scores: Table) -> Table:
        return np.asarray(np.bincount(self._owners, scores), np.float64)

    def _row(self, step: int | None, measured: Shares | None) -> Table:
        procedure, size = self._procedure, len(self._procedure.steps)
        by_step = np.full(size + 1, (1 - IDLE) / size if step is None else WRONG / max(1, size - 1))
        by_step[-1] = IDLE if step is None else BLANK
        if step is not None:
            by_step[step] = RIGHT
        owners = self._owners[:-1]
        by_label = np.zeros(len(owners))
        for label, share in (measured or {}).items():
            if (label_index := procedure.label_index(label)) is not None:
                by_label[label_index] += share
        if measured is not None:
            seen = np.append(np.bincount(owners, by_label, size), max(0.0, 1 - by_label.sum()))
            by_step = DOUBT * by_step + (1 - DOUBT) * seen
        # A step's id stands for the whole step; its aliases divide that between them.
        by_label += ALIAS_FLOOR
        parts = by_label / np.bincount(owners, by_label, size)[owners]
        parts[:size] = 1
        return np.append(by_step[owners] * parts, by_step[-1])


class GradedEmissions(Emissions):
    """The likelihoods for scores that are probabilities.

    A short step that scores far above its usual is seen, even in second place.
    """

    def __init__(self, procedure: Procedure, confusions: Confusions | None, tuning: Tuning) -> None:
        super().__init__(procedure, confusions, tuning)
        steps = len(procedure.steps)
        rows = self._table[np.ix_([*range(steps), -1], [1], [*range(steps), -1])][:, 0]
        self._usual = rows.mean(axis=0) + SCORE_FLOOR
        alike = rows / rows.mean(axis=0)
        self._mixing = (1 - tuning.mixing) * np.eye(steps + 1) + tuning.mixing * alike / alike.sum(axis=1)[:, None]
        self._level: Table = np.zeros(steps + 1)
        self._own = rows.diagonal()
        self._recent: Table = np.zeros(steps + 1)
        self._smoothed: Table = np.zeros(steps + 1)
        self._watched_s = SETTLING_S

    def favoured(self, scores: Table) -> int | None:
        self._smoothed += (self._log_odds(scores) - self._smoothed) * TICK_S / SMOOTHING_S
        best = int(self._smoothed.argmax())
        # Scores that only wander about their usual levels show no step, however long they do.
        lead = self._smoothed[best] - max(0.0, float(np.median(np.delete(self._smoothed, best))))
        # Other work at the same bench is a little like some step, but less than that step's own repetitions were.
        # Squared, so that a head which was sure in training must be nearly as sure, and an unsure one gets leeway.
        self._recent += (self._by_step(scores) - self._recent) * TICK_S / SMOOTHING_S
        is_typical = best == len(self._recent) - 1 or self._recent[best] > self._own[best] ** 2
        return best if lead > np.log(CLEAR_LEAD) and is_typical else None

    def evidence(self, scores: Table) -> Table:
        tuning, log_odds = self._tuning, self._log_odds(scores)
        if scores[-1] < 1:  # a still or strange scene says nothing about the person
            self._watched_s = min(self._watched_s + TICK_S, tuning.graded_habit_s)
            raw = log_odds + tuning.graded_habit * self._level
            self._level += (raw - raw.mean() - self._level) * TICK_S / self._watched_s
        by_step = np.exp(self._mixing @ log_odds * TICK_S / tuning.graded_memory_s)
        return np.concatenate([by_step[:-1], by_step])[:, None].repeat(2, axis=1)

    def _log_odds(self, scores: Table) -> Table:
        log_odds = np.log((self._by_step(scores) + SCORE_FLOOR) / self._usual)
        return np.asarray(log_odds - self._tuning.graded_habit * self._level)
