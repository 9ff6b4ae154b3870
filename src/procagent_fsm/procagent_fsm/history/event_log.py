"""The events of a run that have not yet been handed to its caller."""

from collections.abc import Callable
from typing import Any

from procagent_fsm.model.events import Event, Kind, State
from procagent_fsm.model.procedure import Procedure


class EventLog:
    """Collects events. Each carries the state as it was when the event was emitted."""

    def __init__(self, procedure: Procedure, state: Callable[[], State]) -> None:
        self._procedure, self._state = procedure, state
        self._events: list[Event] = []

    def emit(self, kind: Kind, step: int | None = None, number: int = 0, **details: Any) -> None:
        """Add an event. `details` are further fields of `Event`."""
        self._events.append(Event(kind, self._state(), self._procedure.id_of(step), number, **details))

    def take(self) -> list[Event]:
        """The events since the last call."""
        events, self._events = self._events, []
        return events
