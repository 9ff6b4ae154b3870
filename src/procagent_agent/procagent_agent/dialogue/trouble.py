"""Calls for help: raising one, taking it back, and saying truly how it stands. They outlast a run."""

from dataclasses import replace

from procagent_agent.routing.clauses import is_question
from procagent_agent.routing.intents import TROUBLE, Clause, Intent, Route
from procagent_agent.routing.router import SURE
from procagent_agent.wording.words import plain
from procagent_runtime.language import sentence, word_pattern

from .attention import LIMITS
from .effects import Heard, Trouble, TroubleStatus
from .requests import requests_in
from .spoken_lines import IDS

CALLS_KEPT = 20


class Troubles:
    """The station's calls for help. Each method returns the calls that have changed, and what is said about it."""

    def __init__(self) -> None:
        self._calls: list[Trouble] = []

    @property
    def has_calls(self) -> bool:
        return bool(self._calls)

    @property
    def is_urgent(self) -> bool:
        """Whether an urgent call is still unanswered."""
        return any(call.urgent and call.status is TroubleStatus.RAISED for call in self._calls)

    @property
    def is_of_injury(self) -> bool:
        """Whether any call is urgent, answered or not."""
        return any(call.urgent for call in self._calls)

    def question_before(self, request: Clause) -> str:
        """What to ask before dealing with a request whose intent is one of `TROUBLE`; empty if it is clear."""
        intent, route = request.route.intent, request.route
        if intent is Intent.SAFE and self._calls and self._calls[-1].urgent and not _denies_it(request.text):
            return sentence("trouble.cancel_urgent") if route.confirm or route.share < SURE else ""
        if route.confirm and intent in (Intent.HURT, Intent.CALL):
            return sentence("trouble.is_hurt" if intent is Intent.HURT else "trouble.wants_someone")
        return ""

    def respond(self, intent: Intent, text: str, step: str = "") -> tuple[list[Trouble], str]:
        """Deals with an utterance whose intent is one of `TROUBLE`."""
        if intent is Intent.COMING or (intent is Intent.SAFE and _denies_it(text)):
            return [], self._status()
        if intent is Intent.SAFE:
            return self._withdraw()
        call = Trouble(next(IDS), intent is Intent.HURT, text, step)
        self._calls = [*self._calls, call][-CALLS_KEPT:]
        return [call], sentence("trouble.urgent" if call.urgent else "trouble.called")

    def _withdraw(self) -> tuple[list[Trouble], str]:
        """Takes back the calls of the same kind as the last."""
        meant = [call for call in self._calls if call.urgent == self._calls[-1].urgent]
        withdrawn = [replace(call, status=TroubleStatus.WITHDRAWN) for call in meant]
        self._calls = [call for call in self._calls if call not in meant]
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


def trouble_without_a_run(
    troubles: Troubles, heard: Heard, route: Route, is_narration: bool
) -> tuple[list[Trouble], str]:
    """Deals with any trouble in an utterance that no dialogue is there for, and so nothing can be asked about."""
    found = [one for one in requests_in(heard.text, route, None, lambda _: False) if one.route.intent in TROUBLE]
    if not found:
        return [], ""
    request, intent = found[0], found[0].route.intent
    if heard.spoken and request.route.overheard >= LIMITS["on topic" if intent is Intent.HURT else "bare"][0]:
        return [], ""
    if heard.indistinct or troubles.question_before(request) or (is_narration and request.route.share < SURE):
        return [], sentence("trouble.say_so_if_hurt") if intent is Intent.HURT and not is_narration else ""
    is_idle_talk = intent in (Intent.SAFE, Intent.COMING) and (heard.spoken or is_narration) and not troubles.has_calls
    return ([], "") if is_idle_talk else troubles.respond(intent, request.text)


def _denies_it(text: str) -> bool:
    """Whether words that sound like "I'm okay" are "I'm not okay", or only ask."""
    return is_question(text) or bool(word_pattern("requests.not_safe").search(plain(text)))


def _seen_by(name: str) -> str:
    return sentence("trouble.seen_by", name=name) if name else sentence("trouble.seen")
