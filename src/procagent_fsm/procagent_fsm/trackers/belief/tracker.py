"""Keeps the ledger in step with the belief, and decides when to ask the verifier or the person."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from procagent_fsm.formats.fit import Confusions, Fit
from procagent_fsm.history.run_state import Entry, History, Question, RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Hypothesis, hypothesis_of, innocent_version, lacked_by, repetitions
from procagent_fsm.model.observations import Check, Observation

from .alarm_policy import Policy
from .durations import TICK_S, Table, step_durations
from .forward_filter import Belief
from .past_answers import PastAnswers
from .results import as_results_appear
from .seen_steps import SeenSteps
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
        run_state: RunState,
        fit: Fit,
        confusions: Confusions | None,
        trust: tuple[float, ...],
        strictness: float,
        tuning: Tuning,
        worth_a_look: float,
    ) -> None:
        self._worth_a_look = worth_a_look
        self._run_state, self._fit, self._trust = run_state, fit, trust
        # Like a minor step, one that the camera cannot follow is inferred and is never a reason for an alarm.
        steps = (replace(step, minor=step.minor or fit.needs_word(step.id)) for step in run_state.procedure.steps)
        self._procedure = replace(run_state.procedure, steps=tuple(steps))
        self._patience_s = 0.0 if fit.by_results else self._procedure.watching.patience_s  # a result comes late enough
        self._past_answers = PastAnswers(self._procedure)
        looks = as_results_appear(self._procedure, fit) if fit.by_results else (fit, confusions)
        self._belief = Belief(self._procedure, *looks, tuning, self._past_answers)
        self._policy = Policy(self._procedure, tuning, strictness, self._is_sighted)
        self.check: Check | None = None
        self._backlog: deque[tuple[float, Table]] = deque(maxlen=BACKLOG)
        self._gathered: Table = np.zeros(len(self._procedure.label_steps) + 1)
        self._gathered_s = 0.0
        self._unchecked_s = self._differed_s = self._blank_s = 0.0
        self._seen_steps = SeenSteps()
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
        if check and probability is not None and check.revision == self._run_state.revision:
            self._belief.weigh(self._verdict_factors(check.step, probability))
            if probability > 0.5:
                self._seen_steps.add(check.window_end_s, check.step, Basis.VERIFIED)
        self._decide(TICK_S if check else 0.0)
        self._catch_up()

    def answer(self, alarm: Question, mistake: bool) -> None:
        run_state, step = self._run_state, alarm.step
        assert step is not None
        moved_on = repetitions(run_state.hypothesis.path)[-1] != (step, alarm.number)
        innocent = innocent_version(self._procedure, run_state.hypothesis, (step, alarm.number))
        if not mistake:
            self._past_answers.deny(step, alarm.missing)
            self._vouched = set(alarm.missing)
        if moved_on and not mistake:
            self._move_to(innocent)
        # What is admitted to have been done once too often, or too late, cannot be undone.
        held = not moved_on and (bool(alarm.missing) or not mistake)
        if held:
            run_state.withdraw()
            if mistake:
                self._past_answers.held[step] = alarm.missing
        run_state.settle(alarm, mistake)
        if held and not mistake and alarm.missing:
            # Either the step was a false sighting or the ones before it went unseen. What comes next will tell.
            self._belief.reset(
                [(run_state.hypothesis, step, True, 1 - TOLD_WEIGHT), (innocent, step, True, TOLD_WEIGHT)]
            )
        else:
            self.adopt(step if held else None)

    def hold(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._past_answers.held[alarm.step] = alarm.missing
        self.adopt(alarm.step)

    def retract(self, alarm: Question) -> None:
        assert alarm.step is not None
        self._past_answers.forget(alarm.step, alarm.missing)
        self._vouched = set()
        self.adopt()

    def adopt(self, denied: int | None = None) -> None:
        run_state = self._run_state
        self._backlog.clear()
        self._seen_steps.clear()
        guesses: list[tuple[Hypothesis, int | None, bool, float]] = [(run_state.hypothesis, None, False, 1.0)]
        if (
            run_state.history
            and run_state.history[-1].step != denied
            and not self._procedure.steps[run_state.history[-1].step].evidence
        ):
            guesses.append(
                (run_state.hypothesis, run_state.history[-1].step, True, 1.0 if run_state.in_hand is None else 9.0)
            )
        if denied is not None:
            guesses.append((run_state.hypothesis, denied, True, 9.0))
        self._belief.reset(guesses)

    def restart(self) -> None:
        self._past_answers.clear()
        self._vouched = set()
        self.adopt()

    def conclude(self) -> None:
        """Steps that were waiting out their patience are counted. A suspicion that nobody can answer is not."""
        current = self._run_state.hypothesis
        chosen = self._policy.choose(self._belief.hypotheses(), current)
        if chosen.faults == current.faults and set(repetitions(current.path)) < set(repetitions(chosen.path)):
            self._move_to(chosen)

    def hypotheses(self) -> dict[Hypothesis, float]:
        return self._belief.hypotheses()

    def overdue_s(self) -> float:
        if self._run_state.in_hand is None:
            return max(IDLE_CHECK_IN_S, self._fit.pause.median_s * math.exp(2.5 * self._fit.pause.spread))
        usual = step_durations(self._procedure, self._fit)[self._run_state.in_hand]
        return max(
            SOONEST_CHECK_IN_S, usual.median_s * math.exp(2.5 * math.hypot(usual.spread, self._fit.tempo_spread))
        )

    def _catch_up(self) -> None:
        # Ticks wait their turn behind a verdict, so that a slow verifier changes when things happen, not what.
        while self._backlog and not self.check:
            t_s, scores = self._backlog.popleft()
            favoured = self._belief.favoured(scores)
            if favoured is not None:
                self._seen_steps.add(t_s, favoured, Basis.SEEN)
            self._blank_s = self._blank_s + TICK_S if favoured == len(self._procedure.steps) else 0.0
            if self._blank_s > ABSENT_S:
                self._run_state.finish()
                continue
            self._belief.tick(scores)
            self._unchecked_s += TICK_S
            window_s = self._procedure.watching.window_s
            may_check = self._unchecked_s >= window_s and len(self._backlog) * TICK_S < BEHIND_S
            if may_check and (step := self._worth_checking()) is not None:
                self.check, self._unchecked_s = Check(self._run_state.revision, step, t_s - window_s, t_s), 0.0
            else:
                self._decide(TICK_S)

    def _worth_checking(self) -> int | None:
        """The step about which a yes and a no would lead to different decisions, if that is likely to pay."""
        if not any(self._trust):
            return None
        weights, current = self._belief.weights, self._run_state.hypothesis
        best, best_gain = None, self._worth_a_look
        for step, trust in enumerate(self._trust):
            if trust and IN_DOUBT[0] < weights @ self._belief.doing(step) < IN_DOUBT[1]:
                unasked, gain = self._policy.choose(self._belief.hypotheses(), current), 0.0
                for verdict in (0.0, 1.0):
                    after = weights * self._verdict_factors(step, verdict)
                    belief = self._belief.hypotheses(after)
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
        run_state = self._run_state
        chosen = self._policy.choose(self._belief.hypotheses(), run_state.hypothesis)
        self._differed_s = 0.0 if chosen == run_state.hypothesis else self._differed_s + passed_s
        if chosen != run_state.hypothesis and self._differed_s >= self._patience_s:
            self._differed_s = 0.0
            faults = self._policy.new_faults(chosen, run_state.hypothesis)
            self._move_to(chosen)
            for step, number in faults:
                missing = lacked_by(self._procedure, run_state.hypothesis, (step, number))
                if self._past_answers.first_asking((step, number), missing):
                    run_state.ask(Kind.ALARM, step, number, missing)
        if run_state.history:
            last = run_state.history[-1]
            doing = self._belief.weights @ self._belief.doing(last.step)
            if last.done_s is None and doing < DONE_BELOW:
                run_state.finish()
            elif last.done_s is not None and doing > RESUMED_ABOVE and not self._blank_s:
                run_state.resume()

    def _is_sighted(self, hypothesis: Hypothesis) -> bool:
        """A step may be inferred from a later one that was seen, but never from the passing of time alone."""
        if set(repetitions(hypothesis.path)) <= set(repetitions(self._run_state.hypothesis.path)):
            return True
        return self._history_for(hypothesis)[-1].basis is not Basis.INFERRED

    def _move_to(self, hypothesis: Hypothesis) -> None:
        history = self._history_for(hypothesis)
        if len(self._past_answers.major(hypothesis.path)) > len(
            self._past_answers.major(self._run_state.hypothesis.path)
        ):
            self._vouched = set()
        self._run_state.rewrite(history)

    def _history_for(self, hypothesis: Hypothesis) -> History:
        run_state = self._run_state
        known = dict(zip(repetitions(run_state.hypothesis.path), run_state.history, strict=True))
        # Equal accounts may list free steps in another order; the order that was seen is the one to keep.
        wanted = repetitions(hypothesis.path)
        kept_first = [
            *(repetition for repetition in known if repetition in wanted),
            *(repetition for repetition in wanted if repetition not in known),
        ]
        path = tuple(step for step, _ in kept_first)
        path = (
            path if path == hypothesis.path or hypothesis_of(self._procedure, path) == hypothesis else hypothesis.path
        )
        history: list[Entry] = []
        for repetition in repetitions(path):
            newest = len(history) == len(path) - 1
            if not (entry := known.get(repetition)):
                basis = self._seen_steps.basis(repetition[0], tuple(history), run_state.now_s, newest)
                entry = Entry(
                    repetition[0],
                    Basis.TOLD if repetition[0] in self._vouched and not newest else basis,
                    run_state.now_s,
                )
            history.append(entry if newest or entry.done_s is not None else replace(entry, done_s=run_state.now_s))
        return tuple(history)
