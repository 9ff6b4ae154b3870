"""What runs on beside the work: the timers of steps, deadlines, and timers that the person has asked for."""

import math
from dataclasses import dataclass

from procagent_fsm.history.due_steps import (
    awaits_acknowledgement,
    deadline_start_s,
    due_steps,
    is_declined,
    timer_start_s,
)
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entry
from procagent_fsm.model.events import Basis, Countdown, Kind, Purpose
from procagent_fsm.model.evidence_spec import Timer
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.rules import allowed, required
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence

LONGEST_S, MOST_ASKED_FOR = 24 * 3600, 10


@dataclass(frozen=True)
class Running:
    """One timer or deadline. Its start is on the run's steady clock."""

    purpose: Purpose
    step: int | None
    duration_s: int
    start_s: float


class Timers:
    """Announces each as it starts and ends, and records a step whose timer has run out. A pause stops none of them."""

    def __init__(self, run_state: RunState, tracker: Tracker) -> None:
        self._history, self._events, self._clock = run_state.history, run_state.events, run_state.clock
        self._tracker = tracker
        self._is_timed = any(step.is_background_timer or step.deadline for step in run_state.procedure.steps)
        self.asked_for: list[Running] = []
        self._of_steps: list[Running] = []
        self._revision = -1
        self._said: set[tuple[Kind, Running]] = set()

    @property
    def is_waiting(self) -> bool:
        """Whether a step's timer is running."""
        return any(running.purpose is Purpose.STEP for running in self._of_steps)

    def countdowns(self) -> tuple[Countdown, ...]:
        """All that is running, the soonest first."""
        id_of = self._history.procedure.id_of
        every = sorted((*self._of_steps, *self.asked_for), key=self._remaining_s)
        return tuple(Countdown(r.purpose, id_of(r.step), r.duration_s, self._whole_s(r)) for r in every)

    def restore(self, asked_for: tuple[Running, ...]) -> None:
        """Take up a saved run's timers. Their starts were announced before the saving."""
        self.asked_for, self._of_steps, self._revision = list(asked_for), self._find(), self._history.revision

    def set(self, seconds: int) -> None:
        """Start a timer for the person, or with 0 cancel all of theirs."""
        if not seconds:
            if not self.asked_for:
                raise Refused(sentence("run_refusals.no_timer"))
            self.asked_for = []
            self._events.emit(Kind.TIMER_CANCELLED)
        elif not 0 < seconds <= LONGEST_S:
            raise Refused(sentence("run_refusals.bad_timer"))
        elif len(self.asked_for) >= MOST_ASKED_FOR:
            raise Refused(sentence("run_refusals.too_many_timers", most=MOST_ASKED_FOR))
        else:
            self.asked_for.append(Running(Purpose.ASKED_FOR, None, seconds, self._clock()))
            self._events.emit(Kind.TIMER_STARTED, None, seconds)

    def follow(self) -> None:
        """Start and drop the steps' timers and deadlines. Call it after any change to the step history."""
        if not self._is_timed or self._revision == self._history.revision:
            return
        before, self._of_steps, self._revision = self._of_steps, self._find(), self._history.revision
        for running in self._of_steps:
            if running not in before and (remaining_s := self._whole_s(running)):
                kind = Kind.TIMER_STARTED if running.purpose is Purpose.STEP else Kind.DEADLINE_STARTED
                self._events.emit(kind, running.step, remaining_s)

    def tick(self) -> int | None:
        """Deal with whatever has run out. Returns the step that this has completed, if any."""
        for running in [one for one in self.asked_for if not self._whole_s(one)]:
            self.asked_for.remove(running)
            self._events.emit(Kind.TIMER_UP, None, running.duration_s)
        self.follow()
        for running in self._of_steps:
            assert running.step is not None
            deadline, remaining_s = self._history.procedure.steps[running.step].deadline, self._whole_s(running)
            if running.purpose is Purpose.STEP and not remaining_s:
                self._complete(running.step, running)
                return running.step
            if running.purpose is Purpose.DEADLINE and deadline and remaining_s <= deadline.warn_s:
                self._say_once(Kind.DEADLINE_NEAR if remaining_s else Kind.DEADLINE_PASSED, running, remaining_s)
        return None

    def _find(self) -> list[Running]:
        history, found = self._history, []
        needed = required(history.procedure, history.progress.counts)
        for i in due_steps(history):
            timer = evidence.trigger if (evidence := history.procedure.steps[i].evidence) else None
            if isinstance(timer, Timer) and timer.background and not awaits_acknowledgement(history, i):
                assert isinstance(timer.duration_s, int)
                found.append(Running(Purpose.STEP, i, timer.duration_s, timer_start_s(history, i)))
        offered = [i for i in allowed(history.procedure, history.progress) if not is_declined(history, i)]
        for i, step in enumerate(history.procedure.steps):
            is_open = history.progress.counts[i] < needed[i] or i in (history.in_hand, *offered)
            if step.deadline and is_open and (start_s := deadline_start_s(history, i)) is not None:
                found.append(Running(Purpose.DEADLINE, i, step.deadline.within_s, start_s))
        return found

    def _complete(self, step: int, running: Running) -> None:
        # It leaves no undo point: "undo" means the person's own last step, and must not start a long wait again.
        history = self._history
        began_s = max(0.0, history.now_s - (self._clock() - running.start_s))
        history.insert(Entry(step, Basis.TIMED, began_s, history.now_s))
        self._tracker.adopt()

    def _say_once(self, kind: Kind, running: Running, remaining_s: int) -> None:
        if (kind, running) not in self._said:
            self._said.add((kind, running))
            self._events.emit(kind, running.step, remaining_s)

    def _remaining_s(self, running: Running) -> float:
        return running.start_s + running.duration_s - self._clock()

    def _whole_s(self, running: Running) -> int:
        return min(running.duration_s, max(0, math.ceil(self._remaining_s(running))))
