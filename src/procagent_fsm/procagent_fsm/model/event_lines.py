"""An event as the JSON lines and the run records name and describe it."""

from typing import Any

from .events import Event, Kind

RENAMED = {
    Kind.STEP_BEGUN: "step",
    Kind.STEP_DONE: "done",
    Kind.STEP_WITHDRAWN: "withdrawn",
    Kind.STEP_ENTERED: "entered",
    Kind.STEP_REJECTED: "rejected",
    Kind.PHASE_ENTERED: "phase",
    Kind.VALUE_TAKEN: "value",
    Kind.ENDED: "end",
}
VALUES = (Kind.VALUE_TAKEN, Kind.VALUE_REJECTED)
TIMED = (Kind.TIMER_STARTED, Kind.TIMER_UP, Kind.DEADLINE_STARTED, Kind.DEADLINE_NEAR)
TROUBLE_KINDS = {"raised": "trouble", "acknowledged": "acknowledged", "withdrawn": "called_off"}


def kind_name(event: Event) -> str:
    return RENAMED.get(event.kind, event.kind.name.lower())


def details_of(event: Event) -> dict[str, Any]:
    """The keys that a line of this kind adds, but for the report."""
    details: dict[str, Any] = {}
    if event.kind in (Kind.STEP_BEGUN, Kind.TAKEN_BACK, *VALUES):
        details["basis"] = event.basis.name.lower()
    if event.kind in VALUES:
        details["value"] = event.text
    if event.kind in TIMED:
        details["seconds"] = event.number
    if event.kind is Kind.PHASE_ENTERED:
        details["phase"] = event.state.phase or None
    if event.kind in (Kind.ALARM, Kind.MISTAKE, Kind.STILL_OPEN, Kind.ENDED):
        details["missing"] = list(dict.fromkeys(event.missing))
    return details
