"""The simulated user and the simulated verifier, which answer from the labels."""

import random
from collections.abc import Callable

from procagent.evaluation.scoring.truth import Truth
from procagent_fsm.model.events import QUESTIONS, Event, Kind
from procagent_fsm.model.observations import Check
from procagent_perception.frames import FRAME_CHOICES

REPLY_AFTER_S = 2.0


class SimulatedUser:
    """A person who answers each question truthfully after `REPLY_AFTER_S`, and never speaks first."""

    def __init__(self, truth: Truth) -> None:
        self._truth = truth
        self._open: Event | None = None

    def hear(self, event: Event) -> None:
        if event.kind in QUESTIONS:
            self._open = event

    def reply(self, t_s: float) -> tuple[int, bool] | None:
        """The question's id and the answer, once it is due."""
        event, truth = self._open, self._truth
        if event is None or t_s < event.state.t_s + REPLY_AFTER_S:
            return None
        self._open, asked_s = None, event.state.t_s
        if event.kind is Kind.CHECK_IN:
            return event.question_id, truth.agrees(tuple(row.begun for row in event.state.steps), asked_s)
        if event.kind in (Kind.FINISH, Kind.ACKNOWLEDGE, Kind.REWORK):
            return event.question_id, event.kind is Kind.ACKNOWLEDGE  # the recording plays on, with nothing taken off
        step = truth.procedure.ids.index(event.step)
        if event.kind in (Kind.REVIEW, Kind.CONFIRM):
            return event.question_id, truth.progress(t_s).counts[step] >= event.number
        repetition = truth.repetition(step, event.number, asked_s)
        return event.question_id, bool(repetition and repetition.mistake)


def simulated_verifier(truth: Truth, accuracy: float, frames: str, seed: str) -> Callable[[Check], float]:
    """A verifier that says whether most of its frames have the step's label, and errs at random."""

    def verify(check: Check) -> float:
        start_s, span_s = check.window_start_s, check.window_end_s - check.window_start_s
        shown = [truth.shown(start_s + share * span_s) == check.step for share in FRAME_CHOICES[frames]]
        right = random.Random(f"{seed} {check.step} {check.window_end_s:.2f}").random() < accuracy
        return float((2 * sum(shown) > len(shown)) == right)

    return verify
