"""The paper's tracker: filter the window's vote, verify it, then test its guard."""

import math
from collections import deque
from dataclasses import dataclass

from procagent_fsm.history.run_state import Question, RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Hypothesis, innocent_version, repetitions
from procagent_fsm.model.observations import Check, Observation, Vote
from procagent_fsm.model.rules import Order, judge, phase_of

REST_S = 2.0  # with no step in view for this long, the one in hand is done
BACKLOG = 256  # votes kept while a verdict is awaited


@dataclass(frozen=True)
class Hold:
    """An answered alarm, which is not raised again."""

    step: int
    missing: tuple[int, ...]
    mistake: bool


class VoteTracker:
    def __init__(
        self, run_state: RunState, trust: tuple[float, ...], guards: bool, asks: bool, check_in_s: float
    ) -> None:
        self._guards, self._asks, self._check_in_s = guards, asks, check_in_s
        self._run_state, self._procedure, self._trust = run_state, run_state.procedure, trust
        self.check: Check | None = None
        self._share = 0.0
        self._backlog: deque[tuple[float, Vote]] = deque(maxlen=BACKLOG)
        self._streak: tuple[int | None, float] = (None, 0.0)  # the step that keeps winning, and since when
        self._vetoed: Check | None = None
        self._hold: Hold | None = None
        self._denied: int | None = None

    def observe(self, observation: Observation, passed_s: float) -> None:
        if observation.vote:
            self._backlog.append((observation.t_s, observation.vote))
        self._catch_up()

    def verdict(self, probability: float | None) -> None:
        check, self.check = self.check, None
        if check and check.revision == self._run_state.revision:
            trust = 0.0 if probability is None else self._trust[check.step]
            if trust * (probability or 0.0) + (1 - trust) * self._share < 0.5:
                self._vetoed = check
            else:
                self._commit(check.step, Basis.VERIFIED if trust and (probability or 0.0) > 0.5 else Basis.SEEN)
        self._catch_up()

    def answer(self, alarm: Question, mistake: bool) -> None:
        run_state = self._run_state
        assert alarm.step is not None
        fault = (alarm.step, alarm.number)
        if repetitions(run_state.hypothesis.path)[-1] == fault:
            # Either way the paper keeps the state from before the doubted step.
            run_state.withdraw()
            self._hold = Hold(alarm.step, alarm.missing, mistake)
        elif not mistake and alarm.missing:
            run_state.rewrite(
                run_state.along(innocent_version(self._procedure, run_state.hypothesis, fault).path, Basis.TOLD)
            )
        run_state.settle(alarm, mistake)

    def hold(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._hold = Hold(alarm.step, alarm.missing, True)

    def retract(self, alarm: Question) -> None:
        self.adopt()

    def adopt(self, denied: int | None = None) -> None:
        self._backlog.clear()
        self._hold, self._denied = None, denied

    def restart(self) -> None:
        self.adopt(self._denied)

    def conclude(self) -> None:
        """A vote is acted on as it comes."""

    def hypotheses(self) -> dict[Hypothesis, float]:
        return {self._run_state.hypothesis: 1.0}

    def overdue_s(self) -> float:
        return self._check_in_s if self._asks and self._check_in_s else math.inf

    def _catch_up(self) -> None:
        # Votes wait their turn behind a verdict, so that a slow verifier changes when things happen, not what.
        while self._backlog and not self.check:
            self._consider(*self._backlog.popleft())

    def _consider(self, t_s: float, vote: Vote) -> None:
        run_state, step = self._run_state, vote.step
        if step != self._streak[0] or t_s < self._streak[1]:
            self._streak, self._vetoed = (step, t_s), None
        if step != self._denied:
            self._denied = None
        lasted_s = t_s - self._streak[1]
        if step is None:
            if lasted_s >= REST_S:
                run_state.finish()
            return
        if step in (run_state.in_hand, self._denied):
            return
        order = judge(self._procedure, run_state.progress, step).order if self._guards else Order.LEGAL
        if run_state.history and step == run_state.history[-1].step and (order is not Order.LEGAL or not self._guards):
            run_state.resume()
            return
        if not self._is_possible(step, order):
            if lasted_s >= REST_S:
                run_state.finish()
            return
        if order is not Order.LEGAL and lasted_s < self._procedure.watching.patience_s:
            return
        if self._vetoed and vote.window_start_s < self._vetoed.window_end_s:
            return  # the verifier has already turned these frames down
        if (1 - self._trust[step]) * vote.share >= 0.5:
            self._commit(step, Basis.SEEN)  # not even a flat no would outweigh the vote
        else:
            self.check, self._share = Check(run_state.revision, step, vote.window_start_s, t_s), vote.share

    def _is_possible(self, step: int, order: Order) -> bool:
        if order is not Order.EARLY:
            return order is not Order.SPENT
        if self._hold and step == self._hold.step:
            return False
        in_reach = self._procedure.steps[step].phase <= phase_of(self._procedure, self._run_state.progress)
        return in_reach or self._passes_hold(step)

    def _passes_hold(self, step: int) -> bool:
        """Whether all that is wrong with a step is what the person has already been asked about."""
        if self._hold is None:
            return False
        missing = set(judge(self._procedure, self._run_state.progress, step).missing)
        asked = self._hold
        return asked.step in missing and missing <= {asked.step, *asked.missing}

    def _commit(self, step: int, basis: Basis) -> None:
        run_state, hold = self._run_state, self._hold
        ruling = judge(self._procedure, run_state.progress, step)
        if not self._guards:
            run_state.begin(step, basis)
            return
        if ruling.order is Order.EARLY and not self._asks:
            run_state.tell(Kind.STEP_REJECTED, step, run_state.progress.counts[step] + 1)
            return
        if ruling.order is Order.LATE and repetitions(run_state.hypothesis.path)[-1] in run_state.hypothesis.faults:
            run_state.withdraw()  # the early step has been undone, or never happened
        if hold and self._passes_hold(step):
            if not hold.mistake:
                told = judge(self._procedure, run_state.progress, hold.step).missing
                run_state.rewrite(run_state.along(run_state.hypothesis.path + told, Basis.TOLD))
            run_state.begin(hold.step, Basis.SEEN)
        if hold and (not hold.mistake or step == hold.step or hold.step == run_state.in_hand):
            self._hold = None
        ruling = judge(self._procedure, run_state.progress, step)
        # Even an early step is counted at once, as the likelier account; an answer takes it back.
        run_state.begin(step, basis)
        if ruling.order is Order.EARLY:
            run_state.ask(Kind.ALARM, step, run_state.progress.counts[step], ruling.missing)
