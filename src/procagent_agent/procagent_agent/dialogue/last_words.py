"""Holding back the summary of a run until the person has had their answer."""

from .effects import Say
from .task_dialogue import Dialogue


class LastWords:
    """A run's summary while it waits. Whoever is listening may leave after it, so an answer under way comes first."""

    def __init__(self) -> None:
        self.held: Say | None = None

    def release(self, dialogue: Dialogue | None, routing: bool) -> Say | None:
        """The summary, once, when no utterance is being routed or answered."""
        if dialogue is None or dialogue.query or routing:
            return None
        summary, self.held = self.held, None
        return summary
