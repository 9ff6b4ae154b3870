"""The belief tracker: keeps the step history in line with the belief, and asks the verifier or the person."""

import math
import operator
from collections import deque
from dataclasses import replace

import numpy as np

from procagent_fsm.formats.fit import Confusions, Fit
from procagent_fsm.history.questions import Question
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entries, Entry, by_repetition
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Hypothesis, innocent_version, lacked_by, repetitions
from procagent_fsm.model.observations import Check, Observation
from procagent_fsm.model.procedure import Procedure

from .alarm_policy import AlarmPolicy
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
    """A `Tracker` that feeds the forward filter, and acts on what the alarm policy makes of its belief."""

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
        self._history, self._questions, self._mistakes = run_state.history, run_state.questions, run_state.mistakes
        self._fit, self._trust = fit, trust
        self._variant, self._procedure = run_state.procedure, _as_seen(run_state.procedure, fit)
        self._patience_s = 0.0 if fit.by_results else self._procedure.watching.patience_s  # a result comes late enough
        self._durations = step_durations(self._procedure, fit)
        self._past_answers = PastAnswers(self._procedure)
        looks = as_results_appear(self._procedure, fit) if fit.by_results else (fit, confusions)
        self._belief = Belief(self._procedure, *looks, tuning, self._past_answers)
        self._policy = AlarmPolicy(self._procedure, tuning, strictness, self._is_seen)
        self.check: Check | None = None
        self._backlog: deque[tuple[float, Table]] = deque(maxlen=BACKLOG)
        self._gathered: Table = np.zeros(len(self._procedure.label_steps) + 1)
        self._gathered_s = 0.0
        self._scores_given: tuple[float, ...] = ()
        self._scores: Table = np.zeros(0)
        self._unchecked_s = self._differed_s = self._blank_s = 0.0
        self._seen_steps = SeenSteps()
        self._vouched: set[int] = set()  # steps that the person says they did not skip
        self.adopt()

    def observe(self, observation: Observation, passed_s: float) -> None:
        # Fixed ticks make the belief, and its cost, independent of the frame rate.
        if observation.scores is not self._scores_given:  # a step file gives the same ones frame after frame
            self._scores_given, self._scores = observation.scores, np.array(observation.scores)
        self._gathered += passed_s * self._scores
        self._gathered_s += passed_s
        while self._gathered_s >= TICK_S - 1e-6:
            mean = self._gathered / self._gathered_s
            self._backlog.append((observation.t_s, mean))
            self._gathered_s = max(0.0, self._gathered_s - TICK_S)
            self._gathered = self._gathered_s * self._scores
        self._catch_up()

    def verdict(self, probability: float | None) -> None:
        check, self.check = self.check, None
        if check and probability is not None and check.revision == self._history.revision:
            self._belief.weigh(self._verdict_factors(check.step, probability))
            if probability > 0.5:
                self._seen_steps.add(check.window_end_s, check.step, Basis.VERIFIED)
        self._decide(TICK_S if check else 0.0)
        self._catch_up()

    def answer(self, alarm: Question, mistake: bool) -> None:
        history, step = self._history, alarm.step
        assert step is not None
        moved_on = history.last != (step, alarm.number)
        innocent = innocent_version(self._procedure, history.hypothesis, (step, alarm.number))
        if not mistake:
            self._past_answers.deny(step, alarm.missing)
            self._vouched = set(alarm.missing)
        if moved_on and not mistake:
            self._move_to(innocent)
        # What is admitted to have been done once too often, or too late, cannot be undone.
        held = not moved_on and (bool(alarm.missing) or not mistake)
        if held:
            history.withdraw()
            if mistake:
                self._past_answers.held[step] = alarm.missing
        self._mistakes.settle(alarm, mistake)
        if held and not mistake and alarm.missing:
            # Either the step was seen wrongly or the ones before it went unseen. What comes next will tell.
            self._belief.reset([(history.hypothesis, step, True, 1 - TOLD_WEIGHT), (innocent, step, True, TOLD_WEIGHT)])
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
        history = self._history
        self._backlog.clear()
        self._seen_steps.clear()
        if history.procedure is not self._variant:
            self._variant, self._procedure = history.procedure, _as_seen(history.procedure, self._fit)
            self._belief.follow_variant(self._procedure)
        guesses: list[tuple[Hypothesis, int | None, bool, float]] = [(history.hypothesis, None, False, 1.0)]
        if (
            history.entries
            and history.entries[-1].step != denied
            and not self._procedure.steps[history.entries[-1].step].evidence
        ):
            guesses.append(
                (history.hypothesis, history.entries[-1].step, True, 1.0 if history.in_hand is None else 9.0)
            )
        if denied is not None:
            guesses.append((history.hypothesis, denied, True, 9.0))
        self._belief.reset(guesses)

    def reopen(self, steps: set[int]) -> None:
        self._past_answers.reopen(steps)
        self.adopt()

    def restart(self) -> None:
        self._past_answers.clear()
        self._vouched = set()
        self.adopt()

    def conclude(self) -> None:
        """Count the steps that were waiting out their patience, but no suspicion, since nobody could answer it."""
        current = self._history.hypothesis
        chosen = self._policy.choose(self._belief.hypotheses(), current)
        if chosen.faults == current.faults and set(repetitions(current.path)) < set(repetitions(chosen.path)):
            self._move_to(chosen)

    def set_strictness(self, strictness: float) -> None:
        self._policy.strictness = strictness

    def hypotheses(self) -> dict[Hypothesis, float]:
        return self._belief.hypotheses()

    def overdue_s(self) -> float:
        if self._history.in_hand is None:
            return max(IDLE_CHECK_IN_S, self._fit.pause.median_s * math.exp(2.5 * self._fit.pause.spread))
        usual = self._durations[self._history.in_hand]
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
                self._history.finish()
                continue
            self._belief.tick(scores)
            self._unchecked_s += TICK_S
            window_s = self._procedure.watching.window_s
            may_check = self._unchecked_s >= window_s and len(self._backlog) * TICK_S < BEHIND_S
            if may_check and (step := self._worth_checking()) is not None:
                self.check, self._unchecked_s = Check(self._history.revision, step, t_s - window_s, t_s), 0.0
            else:
                self._decide(TICK_S)

    def _worth_checking(self) -> int | None:
        """The step about which a yes and a no would lead to different decisions, if that is likely to pay."""
        if not any(self._trust):
            return None
        weights, current = self._belief.weights, self._history.hypothesis
        best, best_gain = None, self._worth_a_look
        for step in self._belief.steps_under_way():
            if self._trust[step] and IN_DOUBT[0] < weights @ self._belief.doing(step) < IN_DOUBT[1]:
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
        history = self._history
        chosen = self._policy.choose(self._belief.hypotheses(), history.hypothesis)
        self._differed_s = 0.0 if chosen == history.hypothesis else self._differed_s + passed_s
        if chosen != history.hypothesis and self._differed_s >= self._patience_s:
            self._differed_s = 0.0
            faults = self._policy.new_faults(chosen, history.hypothesis)
            self._move_to(chosen)
            for step, number in faults:
                missing = lacked_by(self._procedure, history.hypothesis, (step, number))
                if self._past_answers.first_asking((step, number), missing):
                    self._questions.ask(Kind.ALARM, step, number, missing)
        if history.entries:
            last = history.entries[-1]
            doing = self._belief.weights @ self._belief.doing(last.step)
            if last.done_s is None and doing < DONE_BELOW:
                history.finish()
            elif last.done_s is not None and doing > RESUMED_ABOVE and not self._blank_s:
                history.resume()

    def _is_seen(self, hypothesis: Hypothesis) -> bool:
        """Whether its newest step was seen. A step may be inferred from a later one, never from time alone."""
        if all(map(operator.le, hypothesis.progress.counts, self._history.progress.counts)):
            return True
        return self._entries_for(hypothesis)[-1].basis is not Basis.INFERRED

    def _move_to(self, hypothesis: Hypothesis) -> None:
        entries = self._entries_for(hypothesis)
        major = self._past_answers.major
        if self._vouched and len(major(hypothesis.path)) > len(major(self._history.hypothesis.path)):
            self._vouched = set()
        self._history.rewrite(entries)

    def _entries_for(self, hypothesis: Hypothesis) -> Entries:
        history = self._history
        path = self._in_seen_order(hypothesis)
        # All but the newest of the entries that stay in place are done, and need no second look.
        same = [*map(operator.eq, path, history.hypothesis.path), False].index(False)
        entries = list(history.entries[: max(0, same - 1)])
        known = by_repetition(history.entries[len(entries) :])
        for repetition in repetitions(path[len(entries) :]):
            newest = len(entries) == len(path) - 1
            if not (entry := known.get(repetition)):
                basis = self._seen_steps.basis(repetition[0], tuple(entries), history.now_s, newest)
                entry = Entry(
                    repetition[0],
                    Basis.TOLD if repetition[0] in self._vouched and not newest else basis,
                    history.now_s,
                )
            entries.append(entry if newest or entry.done_s is not None else replace(entry, done_s=history.now_s))
        return tuple(entries)

    def _in_seen_order(self, hypothesis: Hypothesis) -> tuple[int, ...]:
        """Its path. Equal hypotheses may list free steps in another order, and the one that was seen is kept."""
        current = self._history.hypothesis
        if hypothesis.path[: len(current.path)] == current.path:
            return hypothesis.path
        known, wanted = dict.fromkeys(repetitions(current.path)), dict.fromkeys(repetitions(hypothesis.path))
        kept_first = [*(one for one in known if one in wanted), *(one for one in wanted if one not in known)]
        path = tuple(step for step, _ in kept_first)
        if path == hypothesis.path or current.changed_to(self._procedure, path) == hypothesis:
            return path
        return hypothesis.path


def _as_seen(procedure: Procedure, fit: Fit) -> Procedure:
    """Like a minor step, one that the camera cannot follow is inferred and is never a reason for an alarm."""
    steps = (replace(step, minor=step.minor or fit.needs_word(step.id)) for step in procedure.steps)
    return replace(procedure, steps=tuple(steps))
