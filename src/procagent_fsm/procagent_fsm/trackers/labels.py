"""The tracker for labels that people have written, which leave nothing to weigh."""

from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.observations import Observation
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, judge

from .removals import LEAST_LABEL_S
from .vote import VoteTracker


def can_follow_labels(procedure: Procedure) -> bool:
    """Whether a label says all there is to know. Of a repeated step, it does not tell a pause from the next time."""
    return all(step.most == 1 for step in procedure.steps if step.is_watched)


class LabelTracker(VoteTracker):
    """A `Tracker` that counts each step as its label begins. It takes answers as the vote does."""

    def __init__(self, run_state: RunState) -> None:
        super().__init__(run_state, (0.0,) * len(run_state.procedure.steps), True, True, 0.0)
        self._label: int | None = None
        self._scores: tuple[float, ...] = ()
        self._lasted_s = 0.0
        self._is_counted = False

    def observe(self, observation: Observation, passed_s: float) -> None:
        history, procedure = self._history, self._procedure
        step = self._label
        if observation.scores is not self._scores:  # a step file gives the same ones frame after frame
            self._scores, label = observation.scores, observation.scores.index(max(observation.scores))
            step = procedure.label_steps[label] if label < len(procedure.labels) else None
        if step != self._label:
            self._label, self._lasted_s, self._is_counted = step, 0.0, False
            if step != history.in_hand:
                history.finish()
        self._lasted_s += passed_s
        if step is not None and self._lasted_s >= LEAST_LABEL_S and not self._is_counted:
            self._is_counted = True
            self._count(step)

    def _count(self, step: int) -> None:
        history, steps = self._history, self._procedure.steps
        ruling = judge(self._procedure, history.progress, step)
        if history.entries and history.entries[-1].step == step:
            history.resume()
        elif ruling.order in (Order.LEGAL, Order.LATE):
            history.begin(step, Basis.SEEN)
        elif ruling.missing and all(steps[other].minor for other in ruling.missing):
            history.rewrite(history.along(history.hypothesis.path + ruling.missing, Basis.INFERRED))
            history.begin(step, Basis.SEEN)
        elif not (steps[step].minor or (ruling.order is Order.SPENT and steps[step].repeatable)):
            history.begin(step, Basis.SEEN)
            self._questions.ask(Kind.ALARM, step, history.progress.counts[step], ruling.missing)
