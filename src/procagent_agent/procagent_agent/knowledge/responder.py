"""The responder: the agent's models behind one interface. The agent node and `eval` both drive it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from procagent_agent.dialogue.effects import Query
from procagent_agent.models.embedding import Embedder
from procagent_agent.routing import arbiter
from procagent_agent.routing.intents import FOLLOW_UPS, SNAGS, VISUAL, Intent, Route
from procagent_agent.routing.router import Guess, Router, settle
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import sentence
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel, Wanted, always
from procagent_runtime.models.profiles import Profile

from . import answering, paper_answering, quoting
from .answering import Sentence
from .knowledge_base import KnowledgeBase

ALWAYS_QUOTED = (Intent.FIRST_AID, Intent.PLAN, Intent.WHY, Intent.ASIDE)


class Responder:
    """Routes utterances, and writes the answers that need a model, as the profile says. Models load on first use."""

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
        """Whether the language model rewrites the vision model's answer, as in the paper."""
        return self._settings.answering == "llm"

    def load_router(self) -> None:
        self.guess(sentence("prompt_lines.router_warm_up"))

    def warm_up(self) -> None:
        """Have the model read the fixed parts of the prompts before anyone is waiting."""
        (paper_answering if self._settings.answering == "llm" else answering).warm_up(self.model)
        if self._settings.tasks_use_model:
            arbiter.warm_up(self.model)

    def study(self, procedure: Procedure, notes: Iterable[Path]) -> list[str]:
        """Build the task's knowledge base. Returns a message for each file of notes that could not be read."""
        self._knowledge = KnowledgeBase(self._embedder, procedure, notes)
        return self._knowledge.problems

    def guess(self, text: str) -> Guess:
        guess = self.router.guess(text)
        # Where every question goes the same way, a model has nothing to decide.
        one_way = self._settings.answering == "vlm" or not self._settings.grounding
        return Guess({Intent.NOTES: 1.0}) if one_way and not guess.odds else guess

    def needs_settling(self, guess: Guess) -> bool:
        """Whether a guess is to be put to the language model."""
        return guess.doubtful and self._settings.tasks_use_model

    def route(self, guess: Guess) -> Route:
        return self._allowed(guess.route())

    def settle(self, guess: Guess, text: str, situation: str) -> Route:
        """The route of a doubtful guess, with the language model's help."""
        return self._allowed(settle(guess, self.model, text, situation, self._settings.answering == "code"))

    def understand(self, text: str, situation: str) -> Route:
        """Guess, then route or settle, in one call, for callers that can wait."""
        guess = self.guess(text)
        return self.settle(guess, text, situation) if self.needs_settling(guess) else self.route(guess)

    def scene(self, query: Query) -> str:
        """What the vision model is told along with the question."""
        return "" if self._settings.answering == "vlm" else query.summary.scene

    def writes_with_model(self, query: Query) -> bool:
        """Whether `write` may call the language model for this query. Otherwise it only quotes."""
        if query.intent in (Intent.FIRST_AID, Intent.ASIDE):
            return False
        if query.summary.progress.procedure.guide:
            return True
        return self._settings.answering == "llm" and query.intent not in (Intent.PLAN, Intent.WHY)

    def write(self, query: Query, seen: str = "", wanted: Wanted = always) -> Iterator[Sentence]:
        """The answer to a query. `seen` is the vision model's reply, if the query needs a picture."""
        text, summary, settings = query.text, query.summary, self._settings
        if query.intent in (Intent.FIRST_AID, Intent.ASIDE) and summary.progress.procedure.guide:
            return iter([Sentence(query.otherwise, False)] if query.otherwise else [])
        if query.intent in ALWAYS_QUOTED and not summary.progress.procedure.guide:
            return quoting.from_notes(query, self._knowledge)
        if settings.answering == "vlm":
            return (Sentence(part, False) for part in sentences([seen]))
        if settings.answering == "llm":
            request = paper_answering.request(text, summary, seen, settings.retrieval, self._profile.tracking.guards)
            return paper_answering.answer(request, self.model, settings.max_tokens, wanted)
        if seen:
            inspecting = query.intent is Intent.INSPECT
            return answering.from_picture(text, seen, summary, inspecting, self._profile.verifier.trust)
        if summary.progress.procedure.guide:
            return answering.from_guide(text, summary, self.model, settings.max_tokens, wanted)
        if not settings.retrieval:
            return iter([answering.unknown()])
        return quoting.from_notes(query, self._knowledge)

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _allowed(self, route: Route) -> Route:
        """The route, or the nearest to it that the profile's settings leave."""
        is_question = route.intent.is_of_state or route.intent in (Intent.NOTES, *VISUAL, *SNAGS, *FOLLOW_UPS)
        if not is_question or route.intent is Intent.HELP:
            return route
        if self._settings.answering == "vlm":
            return replace(route, intent=Intent.LOOK, clauses=())
        kept = self._settings.grounding if route.vision else self._settings.answering == "code"
        return route if kept else replace(route, intent=Intent.NOTES, clauses=())
