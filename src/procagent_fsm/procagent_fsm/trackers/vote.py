"""The paper's tracker: filter the window's vote, verify it, then test its guard."""

import math
from collections import deque
from dataclasses import dataclass

from procagent_fsm.history.questions import Question
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Hypothesis, innocent_version
from procagent_fsm.model.observations import Check, Observation, Vote
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, judge

REST_S = 2.0  # with no step in view for this long, the one in hand is done
BACKLOG = 256  # votes kept while a verdict is awaited


@dataclass(frozen=True)
class Hold:
    """An answered alarm, which is not raised again."""

    step: int
    missing: tuple[int, ...]
    mistake: bool


class VoteTracker:
    """A `Tracker` that commits to each vote as it comes, and raises an alarm when the step's guard does not hold."""

    def __init__(
        self, run_state: RunState, trust: tuple[float, ...], guards: bool, asks: bool, check_in_s: float
    ) -> None:
        self._guards, self._asks, self._check_in_s = guards, asks, check_in_s
        self._history, self._phases = run_state.history, run_state.phases
        self._questions, self._mistakes, self._events = run_state.questions, run_state.mistakes, run_state.events
        self._trust = trust
        self.check: Check | None = None
        self._share = 0.0
        self._backlog: deque[tuple[float, Vote]] = deque(maxlen=BACKLOG)
        self._streak: tuple[int | None, float] = (None, 0.0)  # the step that keeps winning, and since when
        self._vetoed: Check | None = None
        self._hold: Hold | None = None
        self._denied: int | None = None

    @property
    def _procedure(self) -> Procedure:
        return self._history.procedure

    def observe(self, observation: Observation, passed_s: float) -> None:
        if observation.vote:
            self._backlog.append((observation.t_s, observation.vote))
        self._catch_up()

    def verdict(self, probability: float | None) -> None:
        check, self.check = self.check, None
        if check and check.revision == self._history.revision:
            trust = 0.0 if probability is None else self._trust[check.step]
            if trust * (probability or 0.0) + (1 - trust) * self._share < 0.5:
                self._vetoed = check
            else:
                self._commit(check.step, Basis.VERIFIED if trust and (probability or 0.0) > 0.5 else Basis.SEEN)
        self._catch_up()

    def answer(self, alarm: Question, mistake: bool) -> None:
        history = self._history
        assert alarm.step is not None
        fault = (alarm.step, alarm.number)
        if history.last == fault:
            # Either way the paper keeps the state from before the doubted step.
            history.withdraw()
            self._hold = Hold(alarm.step, alarm.missing, mistake)
        elif not mistake and alarm.missing:
            history.rewrite(
                history.along(innocent_version(self._procedure, history.hypothesis, fault).path, Basis.TOLD)
            )
        self._mistakes.settle(alarm, mistake)

    def hold(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._hold = Hold(alarm.step, alarm.missing, True)

    def retract(self, alarm: Question) -> None:
        self.adopt()

    def adopt(self, denied: int | None = None) -> None:
        self._backlog.clear()
        self._hold, self._denied = None, denied

    def reopen(self, steps: set[int]) -> None:
        self.adopt()

    def restart(self) -> None:
        self.adopt(self._denied)

    def conclude(self) -> None:
        """Nothing is left to count, since a vote is acted on as it comes."""

    def set_strictness(self, strictness: float) -> None:
        """The vote has no probabilities to be strict about."""

    def hypotheses(self) -> dict[Hypothesis, float]:
        return {self._history.hypothesis: 1.0}

    def overdue_s(self) -> float:
        return self._check_in_s if self._asks and self._check_in_s else math.inf

    def _catch_up(self) -> None:
        # Votes wait their turn behind a verdict, so that a slow verifier changes when things happen, not what.
        while self._backlog and not self.check:
            self._consider(*self._backlog.popleft())

    def _consider(self, t_s: float, vote: Vote) -> None:
        history, step = self._history, vote.step
        if step != self._streak[0] or t_s < self._streak[1]:
            self._streak, self._vetoed = (step, t_s), None
        if step != self._denied:
            self._denied = None
        lasted_s = t_s - self._streak[1]
        if step is None:
            if lasted_s >= REST_S:
                history.finish()
            return
        if step in (history.in_hand, self._denied):
            return
        order = judge(self._procedure, history.progress, step).order if self._guards else Order.LEGAL
        if history.entries and step == history.entries[-1].step and (order is not Order.LEGAL or not self._guards):
            history.resume()
            return
        if not self._is_possible(step, order):
            if lasted_s >= REST_S:
                history.finish()
            return
        if order is not Order.LEGAL and lasted_s < self._procedure.watching.patience_s:
            return
        if self._vetoed and vote.window_start_s < self._vetoed.window_end_s:
            return  # the verifier has already turned these frames down
        if (1 - self._trust[step]) * vote.share >= 0.5:
            self._commit(step, Basis.SEEN)  # not even a flat no would outweigh the vote
        else:
            self.check, self._share = Check(history.revision, step, vote.window_start_s, t_s), vote.share

    def _is_possible(self, step: int, order: Order) -> bool:
        if order is not Order.EARLY:
            return order is not Order.SPENT
        if self._hold and step == self._hold.step:
            return False
        in_reach = self._procedure.steps[step].phase <= self._phases.index
        return in_reach or self._passes_hold(step)

    def _passes_hold(self, step: int) -> bool:
        """Whether all that is wrong with a step is what the person has already been asked about."""
        if self._hold is None:
            return False
        missing = set(judge(self._procedure, self._history.progress, step).missing)
        asked = self._hold
        return asked.step in missing and missing <= {asked.step, *asked.missing}

    def _commit(self, step: int, basis: Basis) -> None:
        history, hold = self._history, self._hold
        ruling = judge(self._procedure, history.progress, step)
        if not self._guards:
            history.begin(step, basis)
            return
        if ruling.order is Order.EARLY and not self._asks:
            self._events.emit(Kind.STEP_REJECTED, step, history.progress.counts[step] + 1)
            return
        if ruling.order is Order.LATE and history.last in history.hypothesis.faults and not history.entries[-1].stands:
            history.withdraw()  # the early step has been undone, or never happened
        if hold and self._passes_hold(step):
            if not hold.mistake:
                lacked = judge(self._procedure, history.progress, hold.step).missing
                told = tuple(other for other in lacked if not self._procedure.steps[other].needs_proof)
                history.rewrite(history.along(history.hypothesis.path + told, Basis.TOLD))
            history.begin(hold.step, Basis.SEEN)
        if hold and (not hold.mistake or step == hold.step or hold.step == history.in_hand):
            self._hold = None
        ruling = judge(self._procedure, history.progress, step)
        # Even an early step is counted at once, as the likelier hypothesis; an answer takes it back.
        history.begin(step, basis)
        if ruling.order is Order.EARLY:
            self._questions.ask(Kind.ALARM, step, history.progress.counts[step], ruling.missing)
