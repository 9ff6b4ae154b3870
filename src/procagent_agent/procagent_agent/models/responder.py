"""The agent's models: routing a request, and writing the answer that needs one. Its node and `eval` drive this."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from procagent_agent.dialogue.effects import Query
from procagent_agent.embedding import Embedder
from procagent_agent.knowledge import answering, paper_answering
from procagent_agent.knowledge.answering import Sentence
from procagent_agent.knowledge.library import Library
from procagent_agent.routing import arbiter
from procagent_agent.routing.intents import COMMANDS, Intent, Route
from procagent_agent.routing.router import Guess, Router, settle
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel, Wanted, always, sentences
from procagent_runtime.models.profiles import Profile


class Responder:
    """Each model is loaded when it is first used."""

    def __init__(self, profile: Profile, model: ChatModel | None = None) -> None:
        self._profile, self._settings = profile, profile.agent
        self._model = model
        self._embedder = Embedder(profile.agent.embedder)

    @cached_property
    def router(self) -> Router:
        return Router(self._embedder, learned=self._settings.routing == "learned")

    @property
    def model(self) -> ChatModel:
        self._model = self._model or open_chat(self._settings)
        return self._model

    @property
    def rewords_pictures(self) -> bool:
        return self._settings.answering == "llm"

    def warm_up(self) -> None:
        """Read the fixed parts of the prompts now, not when the person is waiting."""
        (paper_answering if self._settings.answering == "llm" else answering).warm_up(self.model)
        arbiter.warm_up(self.model)

    def study(self, procedure: Procedure, notes: Iterable[Path]) -> list[str]:
        """Returns what could not be read."""
        self._library = Library(self._embedder, procedure, notes)
        return self._library.problems

    def guess(self, text: str) -> Guess:
        guess = self.router.guess(text)
        # Where every question goes the same way, a model has nothing to decide.
        one_way = self._settings.answering == "vlm" or not self._settings.grounding
        return Guess({Intent.NOTES: 1.0}) if one_way and not guess.odds else guess

    def route(self, guess: Guess) -> Route:
        return self._allowed(guess.route())

    def settle(self, guess: Guess, text: str, situation: str) -> Route:
        return self._allowed(settle(guess, self.model, text, situation, self._settings.answering == "code"))

    def understand(self, text: str, situation: str) -> Route:
        """All of the above in one call, for those who can wait."""
        guess = self.guess(text)
        return self.settle(guess, text, situation) if guess.doubtful else self.route(guess)

    def scene(self, query: Query) -> str:
        """What the vision model is told along with the question."""
        return "" if self._settings.answering == "vlm" else query.session_summary.scene

    def write(self, query: Query, seen: str = "", wanted: Wanted = always) -> Iterator[Sentence]:
        """`seen` is the vision model's answer to a query that needs a picture."""
        text, session_summary, settings = query.text, query.session_summary, self._settings
        if settings.answering == "vlm":
            return (Sentence(sentence, False) for sentence in sentences([seen]))
        if settings.answering == "llm":
            request = paper_answering.request(
                text, session_summary, seen, settings.retrieval, self._profile.tracking.guards
            )
            return paper_answering.answer(request, self.model, settings.max_tokens, wanted)
        if seen:
            inspecting = query.intent is Intent.INSPECT
            return answering.from_picture(text, seen, session_summary, inspecting, self._profile.verifier.trust)
        if session_summary.allowed_steps.procedure.guide:
            return answering.from_guide(text, session_summary, self.model, settings.max_tokens, wanted)
        if not settings.retrieval:
            return iter([Sentence(answering.UNKNOWN, False)])
        return answering.from_notes(text, session_summary, self._library, self.model, settings.max_tokens, wanted)

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _allowed(self, route: Route) -> Route:
        if route.intent in (*COMMANDS, Intent.ASIDE, Intent.HELP):
            return route
        if self._settings.answering == "vlm":
            return Route(Intent.LOOK)
        kept = self._settings.grounding if route.vision else self._settings.answering == "code"
        return route if kept else Route(Intent.NOTES)
