"""Calls for help: raising one, taking it back, and saying truly how it stands. They outlast a run."""

from dataclasses import replace

from procagent_agent.routing.intents import Intent
from procagent_runtime.language import sentence

from .effects import Trouble, TroubleStatus
from .spoken_lines import IDS

CALLS_KEPT = 20


class Troubles:
    """The station's calls for help. Each method returns the calls that have changed, and what is said about it."""

    def __init__(self) -> None:
        self._calls: list[Trouble] = []

    def respond(self, intent: Intent, text: str, step: str = "") -> tuple[list[Trouble], str]:
        """Deals with an utterance whose intent is one of `TROUBLE`."""
        if intent is Intent.COMING:
            return [], self._status()
        if intent is Intent.SAFE:
            return self.withdraw()
        call = Trouble(next(IDS), intent is Intent.HURT, text, step)
        self._calls = [*self._calls, call][-CALLS_KEPT:]
        return [call], sentence("trouble.urgent" if call.urgent else "trouble.called")

    def withdraw(self) -> tuple[list[Trouble], str]:
        withdrawn = [replace(call, status=TroubleStatus.WITHDRAWN) for call in self._calls]
        self._calls = []
        return withdrawn, sentence("trouble.withdrawn" if withdrawn else "trouble.none_needed")

    def acknowledge(self, call_id: int, by: str) -> tuple[list[Trouble], str]:
        """Takes someone's word that they have seen a call, or with an id of 0 all of them."""
        waiting = [call for call in self._calls if call.status is TroubleStatus.RAISED and call_id in (0, call.id)]
        seen = {call.id: replace(call, status=TroubleStatus.ACKNOWLEDGED, by=by) for call in waiting}
        self._calls = [seen.get(call.id, call) for call in self._calls]
        return list(seen.values()), _seen_by(by) if seen else ""

    def _status(self) -> str:
        if not self._calls:
            return sentence("trouble.none_raised")
        last = self._calls[-1]
        return sentence("trouble.unanswered") if last.status is TroubleStatus.RAISED else _seen_by(last.by)


def _seen_by(name: str) -> str:
    return sentence("trouble.seen_by", name=name) if name else sentence("trouble.seen")
