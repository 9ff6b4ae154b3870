"""Keeps the ledger in step with the belief, and decides when to ask the verifier or the person."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from procagent_fsm.formats.fit import Confusions, Fit
from procagent_fsm.history.run_state import Entry, History, Ledger, Question
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Account, account_of, goes, innocent_version, lacked_by
from procagent_fsm.model.observations import Check, Observation

from .alarm_policy import Policy
from .durations import TICK_S, Table, step_durations
from .forward_filter import Belief
from .past_answers import Lessons
from .results import as_results_appear
from .seen_steps import Sightings
from .tuning import Tuning

BACKLOG = 512  # ticks kept while a verdict is awaited
BEHIND_S = 10.0  # this far behind the camera, it does without verdicts
ABSENT_S = 15.0  # with nothing in view for this long, time stops: steps do not get done while nobody is there
DONE_BELOW, RESUMED_ABOVE = 0.2, 0.85
IN_DOUBT = (0.08, 0.92)
TOLD_WEIGHT = 0.3
SOONEST_CHECK_IN_S, IDLE_CHECK_IN_S = 20.0, 45.0


class BeliefTracker:
    def __init__(
        self,
        ledger: Ledger,
        fit: Fit,
        confusions: Confusions | None,
        trust: tuple[float, ...],
        strictness: float,
        tuning: Tuning,
        worth_a_look: float,
    ) -> None:
        self._worth_a_look = worth_a_look
        self._ledger, self._fit, self._trust = ledger, fit, trust
        # Like a minor step, one that the camera cannot follow is inferred and is never a reason for an alarm.
        steps = (replace(step, minor=step.minor or fit.needs_word(step.id)) for step in ledger.procedure.steps)
        self._procedure = replace(ledger.procedure, steps=tuple(steps))
        self._patience_s = 0.0 if fit.by_results else self._procedure.watching.patience_s  # a result comes late enough
        self._lessons = Lessons(self._procedure)
        looks = as_results_appear(self._procedure, fit) if fit.by_results else (fit, confusions)
        self._belief = Belief(self._procedure, *looks, tuning, self._lessons)
        self._policy = Policy(self._procedure, tuning, strictness, self._is_sighted)
        self.check: Check | None = None
        self._backlog: deque[tuple[float, Table]] = deque(maxlen=BACKLOG)
        self._gathered: Table = np.zeros(len(self._procedure.cue_steps) + 1)
        self._gathered_s = 0.0
        self._unchecked_s = self._differed_s = self._blank_s = 0.0
        self._sightings = Sightings()
        self._vouched: set[int] = set()  # steps that the person says they did not skip
        self.adopt()

    def observe(self, observation: Observation, passed_s: float) -> None:
        # Fixed ticks make the belief, and its cost, independent of the frame rate.
        self._gathered += passed_s * np.array(observation.scores)
        self._gathered_s += passed_s
        while self._gathered_s >= TICK_S - 1e-6:
            mean = self._gathered / self._gathered_s
            self._backlog.append((observation.t_s, mean))
            self._gathered_s = max(0.0, self._gathered_s - TICK_S)
            self._gathered = self._gathered_s * np.array(observation.scores)
        self._catch_up()

    def verdict(self, probability: float | None) -> None:
        check, self.check = self.check, None
        if check and probability is not None and check.revision == self._ledger.revision:
            self._belief.weigh(self._verdict_factors(check.step, probability))
            if probability > 0.5:
                self._sightings.add(check.window_end_s, check.step, Basis.VERIFIED)
        self._decide(TICK_S if check else 0.0)
        self._catch_up()

    def answer(self, alarm: Question, mistake: bool) -> None:
        ledger, step = self._ledger, alarm.step
        assert step is not None
        moved_on = goes(ledger.account.path)[-1] != (step, alarm.number)
        innocent = innocent_version(self._procedure, ledger.account, (step, alarm.number))
        if not mistake:
            self._lessons.deny(step, alarm.missing)
            self._vouched = set(alarm.missing)
        if moved_on and not mistake:
            self._move_to(innocent)
        # What is admitted to have been done once too often, or too late, cannot be undone.
        held = not moved_on and (bool(alarm.missing) or not mistake)
        if held:
            ledger.withdraw()
            if mistake:
                self._lessons.held[step] = alarm.missing
        ledger.settle(alarm, mistake)
        if held and not mistake and alarm.missing:
            # Either the step was a false sighting or the ones before it went unseen. What comes next will tell.
            self._belief.reset([(ledger.account, step, True, 1 - TOLD_WEIGHT), (innocent, step, True, TOLD_WEIGHT)])
        else:
            self.adopt(step if held else None)

    def hold(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._lessons.held[alarm.step] = alarm.missing
        self.adopt(alarm.step)

    def retract(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._lessons.forget(alarm.step, alarm.missing)
        self._vouched = set()
        self.adopt()

    def adopt(self, denied: int | None = None) -> None:
        ledger = self._ledger
        self._backlog.clear()
        self._sightings.clear()
        guesses: list[tuple[Account, int | None, bool, float]] = [(ledger.account, None, False, 1.0)]
        if (
            ledger.history
            and ledger.history[-1].step != denied
            and not self._procedure.steps[ledger.history[-1].step].proof
        ):
            guesses.append((ledger.account, ledger.history[-1].step, True, 1.0 if ledger.in_hand is None else 9.0))
        if denied is not None:
            guesses.append((ledger.account, denied, True, 9.0))
        self._belief.reset(guesses)

    def restart(self) -> None:
        self._lessons.clear()
        self._vouched = set()
        self.adopt()

    def conclude(self) -> None:
        """Steps that were waiting out their patience are counted. A suspicion that nobody can answer is not."""
        current = self._ledger.account
        chosen = self._policy.choose(self._belief.accounts(), current)
        if chosen.faults == current.faults and set(goes(current.path)) < set(goes(chosen.path)):
            self._move_to(chosen)

    def accounts(self) -> dict[Account, float]:
        return self._belief.accounts()

    def overdue_s(self) -> float:
        if self._ledger.in_hand is None:
            return max(IDLE_CHECK_IN_S, self._fit.pause.median_s * math.exp(2.5 * self._fit.pause.spread))
        usual = step_durations(self._procedure, self._fit)[self._ledger.in_hand]
        return max(
            SOONEST_CHECK_IN_S, usual.median_s * math.exp(2.5 * math.hypot(usual.spread, self._fit.tempo_spread))
        )

    def _catch_up(self) -> None:
        # Ticks wait their turn behind a verdict, so that a slow verifier changes when things happen, not what.
        while self._backlog and not self.check:
            t_s, scores = self._backlog.popleft()
            favoured = self._belief.favoured(scores)
            if favoured is not None:
                self._sightings.add(t_s, favoured, Basis.SEEN)
            self._blank_s = self._blank_s + TICK_S if favoured == len(self._procedure.steps) else 0.0
            if self._blank_s > ABSENT_S:
                self._ledger.finish()
                continue
            self._belief.tick(scores)
            self._unchecked_s += TICK_S
            window_s = self._procedure.watching.window_s
            may_check = self._unchecked_s >= window_s and len(self._backlog) * TICK_S < BEHIND_S
            if may_check and (step := self._worth_checking()) is not None:
                self.check, self._unchecked_s = Check(self._ledger.revision, step, t_s - window_s, t_s), 0.0
            else:
                self._decide(TICK_S)

    def _worth_checking(self) -> int | None:
        """The step about which a yes and a no would lead to different decisions, if that is likely to pay."""
        if not any(self._trust):
            return None
        weights, current = self._belief.weights, self._ledger.account
        best, best_gain = None, self._worth_a_look
        for step, trust in enumerate(self._trust):
            if trust and IN_DOUBT[0] < weights @ self._belief.doing(step) < IN_DOUBT[1]:
                unasked, gain = self._policy.choose(self._belief.accounts(), current), 0.0
                for verdict in (0.0, 1.0):
                    after = weights * self._verdict_factors(step, verdict)
                    belief = self._belief.accounts(after)
                    without, informed = self._policy.losses(belief, [unasked, self._policy.choose(belief, current)])
                    gain += after.sum() * (without - informed)
                if gain > best_gain:
                    best, best_gain = step, gain
        return best

    def _verdict_factors(self, step: int, probability: float) -> Table:
        # Short of certainty, so that one wrong verdict cannot rule the truth out for good.
        trust = min(self._trust[step], 0.96)
        agrees = 0.5 + trust * (probability - 0.5)
        return np.where(self._belief.doing(step) > 0, agrees, 1 - agrees)

    def _decide(self, passed_s: float) -> None:
        ledger = self._ledger
        chosen = self._policy.choose(self._belief.accounts(), ledger.account)
        self._differed_s = 0.0 if chosen == ledger.account else self._differed_s + passed_s
        if chosen != ledger.account and self._differed_s >= self._patience_s:
            self._differed_s = 0.0
            faults = self._policy.new_faults(chosen, ledger.account)
            self._move_to(chosen)
            for step, number in faults:
                missing = lacked_by(self._procedure, ledger.account, (step, number))
                if self._lessons.first_asking((step, number), missing):
                    ledger.ask(Kind.ALARM, step, number, missing)
        if ledger.history:
            last = ledger.history[-1]
            doing = self._belief.weights @ self._belief.doing(last.step)
            if last.done_s is None and doing < DONE_BELOW:
                ledger.finish()
            elif last.done_s is not None and doing > RESUMED_ABOVE and not self._blank_s:
                ledger.resume()

    def _is_sighted(self, account: Account) -> bool:
        """A step may be inferred from a later one that was seen, but never from the passing of time alone."""
        if set(goes(account.path)) <= set(goes(self._ledger.account.path)):
            return True
        return self._history_for(account)[-1].basis is not Basis.INFERRED

    def _move_to(self, account: Account) -> None:
        history = self._history_for(account)
        if len(self._lessons.major(account.path)) > len(self._lessons.major(self._ledger.account.path)):
            self._vouched = set()
        self._ledger.rewrite(history)

    def _history_for(self, account: Account) -> History:
        ledger = self._ledger
        known = dict(zip(goes(ledger.account.path), ledger.history, strict=True))
        # Equal accounts may list free steps in another order; the order that was seen is the one to keep.
        wanted = goes(account.path)
        kept_first = [*(go for go in known if go in wanted), *(go for go in wanted if go not in known)]
        path = tuple(step for step, _ in kept_first)
        path = path if path == account.path or account_of(self._procedure, path) == account else account.path
        history: list[Entry] = []
        for go in goes(path):
            newest = len(history) == len(path) - 1
            if not (entry := known.get(go)):
                basis = self._sightings.basis(go[0], tuple(history), ledger.now_s, newest)
                entry = Entry(go[0], Basis.TOLD if go[0] in self._vouched and not newest else basis, ledger.now_s)
            history.append(entry if newest or entry.done_s is not None else replace(entry, done_s=ledger.now_s))
        return tuple(history)
