"""The web console's report of a run: when each step was done, what was asked, and the frames behind both."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from procagent_fsm.model.events import Basis, Event, Kind, Record, late_steps
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.io.images import Pixels, data_url, encode_jpeg, fit_within
from procagent_runtime.io.text import listed

from .scene import title_of

SIDE = 400
EVERY_S, NEAR_S = 0.5, 3.0
FRAMES_KEPT, MOMENTS_KEPT = 240, 500
INCIDENTS = {
    Kind.ALARM: "Asked about a mistake",
    Kind.MISTAKE: "Mistake confirmed",
    Kind.DISMISSED: "Not a mistake",
    Kind.PUT_RIGHT: "Put right",
    Kind.CORRECTED: "Progress corrected",
    Kind.UNDONE: "Undone",
    Kind.RESTARTED: "Started again",
    Kind.PAUSED: "Paused",
    Kind.RESUMED: "Resumed",
    Kind.TAKEN_BACK: "Taken back",
    Kind.VALUE_REJECTED: "Value rejected",
    Kind.OUT_OF_TRIES: "Out of tries",
    Kind.DEADLINE_PASSED: "Deadline missed",
}


@dataclass(frozen=True)
class Moment:
    """An event, with the frame that was nearest to it."""

    event: Event
    jpeg: bytes | None


class Timeline:
    """Collects a run's events and recent frames, and makes its report at the end."""

    def __init__(self, procedure: Procedure) -> None:
        self._procedure = procedure
        self.origin_s: float | None = None
        self._frames: deque[tuple[float, bytes]] = deque(maxlen=FRAMES_KEPT)
        self._moments: deque[Moment] = deque(maxlen=MOMENTS_KEPT)

    def wants_frame(self, t_s: float) -> bool:
        return not (self._frames and 0 <= t_s - self._frames[-1][0] < EVERY_S)

    def add_frame(self, t_s: float, pixels: Pixels) -> None:
        self._frames.append((t_s, encode_jpeg(fit_within(pixels, SIDE), 75)))

    def start(self, t_s: float) -> None:
        """Sets the time from which the report counts. Only the first call does."""
        if self.origin_s is None:
            self.origin_s = t_s

    def note(self, event: Event, read_s: float | None) -> None:
        """Keeps an event that the report shows, with its frame.

        `read_s` dates the last frame that a step's own question was asked of, well before its answer came.
        """
        if event.kind is Kind.STEP_BEGUN or event.kind in INCIDENTS:
            read = event.kind is Kind.STEP_BEGUN and self._procedure.step(event.step).evidence
            t_s = read_s if read and read_s is not None else event.state.t_s
            near = [(abs(at_s - t_s), jpeg) for at_s, jpeg in self._frames if abs(at_s - t_s) <= NEAR_S]
            self._moments.append(Moment(event, min(near)[1] if near else None))

    def report(self, end: Event) -> dict[str, Any]:
        """The report as JSON, for report.js."""
        # A run that was taken up again began before this console did.
        starts = [self.origin_s, *(record.began_s for record in end.report)]
        self.origin_s = min((t_s for t_s in starts if t_s is not None), default=None)
        incidents = [self._incident(moment) for moment in self._moments if moment.event.kind in INCIDENTS]
        return {
            "task": self._procedure.name,
            "duration_s": self._since(end.state.t_s),
            "missing": [title_of(self._procedure.step(step)) for step in dict.fromkeys(end.missing)],
            "late": bool(late_steps(end.report)),
            "repetitions": [self._repetition(record) for record in end.report],
            "incidents": incidents,
        }

    def _repetition(self, record: Record) -> dict[str, Any]:
        begun = [m for m in self._moments if (m.event.kind, m.event.step) == (Kind.STEP_BEGUN, record.step)]
        shown = record.basis in (Basis.SEEN, Basis.VERIFIED) and begun
        nearest = min(begun, key=lambda m: abs(m.event.state.t_s - (record.began_s or 0))) if shown else None
        return {
            "step": record.step,
            "title": title_of(self._procedure.step(record.step)),
            "basis": record.basis.name.lower(),
            "value": record.value,
            "began_s": None if record.began_s is None else self._since(record.began_s),
            "done_s": None if record.done_s is None else self._since(record.done_s),
            "frame": data_url(nearest.jpeg) if nearest and nearest.jpeg else None,
        }

    def _incident(self, moment: Moment) -> dict[str, Any]:
        event, alarm = moment.event, moment.event.kind is Kind.ALARM
        return {
            "kind": event.kind.name.lower(),
            "title": INCIDENTS[event.kind],
            "detail": self._order_of(event) if alarm else self._subject_of(event),
            "t_s": self._since(event.state.t_s),
            "frame": data_url(moment.jpeg) if alarm and moment.jpeg else None,
        }

    def _subject_of(self, event: Event) -> str:
        if event.kind not in (Kind.TAKEN_BACK, Kind.VALUE_REJECTED, Kind.OUT_OF_TRIES, Kind.DEADLINE_PASSED):
            return ""
        return ", ".join(filter(None, (title_of(self._procedure.step(event.step)), event.text)))

    def _order_of(self, alarm: Event) -> str:
        missing = listed([f"\u201c{self._procedure.step(step).title}\u201d" for step in dict.fromkeys(alarm.missing)])
        return f"\u201c{title_of(self._procedure.step(alarm.step))}\u201d " + (
            f"before {missing}" if missing else "out of turn"
        )

    def _since(self, t_s: float) -> float:
        return 0.0 if self.origin_s is None else round(max(0.0, t_s - self.origin_s), 1)
