"""A timer as evidence: `timer_s` in a task, `clock__timer` in a guide."""

import json
import math
from dataclasses import asdict

from procagent_fsm.history.due_steps import timer_start_s
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, TimerReading
from procagent_fsm.model.evidence_spec import LONGEST_TIMER_S, EvidenceSpec, Timer
from procagent_runtime.language import sentence

from .kind import EvidenceKind, resolved
from .visit import Visit


class TimerEvidence(EvidenceKind):
    """The timer starts when the step is entered and runs through a pause. Its observations are its fields, as JSON.

    One that runs in the background is only shown here, while nothing else is due. engine/timers.py starts and ends it.
    """

    basis = Basis.TIMED

    def handles(self, evidence: EvidenceSpec) -> bool:
        return isinstance(evidence.trigger, Timer)

    def enter(self, visit: Visit, run_state: RunState) -> None:
        duration_s = resolved(_trigger(visit).duration_s, run_state)
        if type(duration_s) is int and 0 < duration_s <= LONGEST_TIMER_S:
            visit.duration_s = duration_s
        else:
            visit.problem = sentence("run_notices.unknown_duration")
        if visit.evidence.runs_in_background:
            visit.started_s = timer_start_s(run_state.history, visit.repetition[0])

    def poll(self, visit: Visit, run_state: RunState, clock_s: float) -> str | None:
        if visit.evidence.runs_in_background or not (timer := self.timer(visit, clock_s)):
            return None
        fields = asdict(timer)
        return json.dumps(fields.get(_trigger(visit).result_field, fields), separators=(",", ":"))

    def may_complete(self, visit: Visit, clock_s: float) -> bool:
        timer = self.timer(visit, clock_s)
        return timer is not None and timer.expired

    def timer(self, visit: Visit, clock_s: float) -> TimerReading | None:
        if not visit.duration_s:
            return None
        elapsed_s = clock_s - visit.started_s
        remaining_s = max(0, math.ceil(visit.duration_s - elapsed_s))
        return TimerReading(math.floor(elapsed_s), remaining_s, elapsed_s >= visit.duration_s)


def _trigger(visit: Visit) -> Timer:
    assert isinstance(visit.evidence.trigger, Timer)
    return visit.evidence.trigger
