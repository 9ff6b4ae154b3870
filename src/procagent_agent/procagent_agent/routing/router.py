"""The router: from an utterance to its route, by the classifier where that is sure and else by the language model."""

from collections import defaultdict
from dataclasses import dataclass

from procagent_agent.models.embedding import Embedder
from procagent_runtime.errors import ModelError
from procagent_runtime.models.chat.model import ChatModel

from . import arbiter
from .classifier import Classifier
from .intents import COMMANDS, LOSES_PROGRESS, VISUAL, Intent, Route, bare, examples, intent_words
from .vetoes import asserted, last_request

# A command that loses progress is obeyed if it is sure, and asked about if it is likely. Others need less.
SURE, LIKELY, CONCEIVABLE = 0.8, 0.5, 0.3
CLOSE = 2.0  # the two likeliest routes are in doubt when neither is this many times the other
MODEL_DOUBT = 0.25  # so the language model can tip a close call, and no more


@dataclass(frozen=True)
class Guess:
    """The probability of each intent. It is empty when all is left to the language model."""

    odds: dict[Intent, float]

    @property
    def routes(self) -> dict[Intent, float]:
        """The probabilities summed by the arbiter's coarser labels, the likeliest first."""
        sums: dict[Intent, float] = defaultdict(float)
        for intent, share in self.odds.items():
            sums[_coarse(intent)] += share
        return dict(sorted(sums.items(), key=lambda pair: -pair[1]))

    @property
    def doubtful(self) -> bool:
        first, second, *_ = (*self.routes.values(), 0.0, 0.0)
        return first <= CLOSE * second

    def route(self, coarse: Intent | None = None) -> Route:
        """The route under this coarse label, or under the likeliest. An unlikely command becomes a question."""
        coarse = coarse or next(iter(self.routes), Intent.NOTES)
        if self.odds.get(coarse, 1.0) < (LIKELY if coarse in LOSES_PROGRESS else CONCEIVABLE) and coarse in COMMANDS:
            coarse = Intent.NOTES
        intent = max((i for i in self.odds if _coarse(i) is coarse), key=self.odds.__getitem__, default=coarse)
        return Route(intent, intent in LOSES_PROGRESS and self.odds.get(intent, 0.0) < SURE)


class Router:
    """Guesses an utterance's intent from the examples, the classifier and the vetoes, with no language model."""

    def __init__(self, embedder: Embedder, learned: bool = True) -> None:
        self._classifier = Classifier(embedder, examples()) if learned else None
        # Without the classifier, as in the paper, only a command's own name goes without the language model.
        known = examples() if learned else {name: i for i, name in intent_words("routing.command_names").items()}
        self._known = {bare(text): intent for text, intent in known.items()}

    def guess(self, text: str) -> Guess:
        if not bare(text):
            return Guess({Intent.ASIDE: 1.0})
        if known := self._known.get(bare(text)):
            return Guess({known: 1.0})
        if self._classifier is None:
            return Guess({})
        guess = self._classify(self._classifier, text)
        # A long reason can drown the plain command that follows it. That is then likely, and no more.
        if guess.route().intent is Intent.ASIDE and (request := last_request(text)):
            intent, share = max(self._classifier.odds(request).items(), key=lambda pair: pair[1])
            if intent in COMMANDS and share >= SURE:
                return Guess({intent: LIKELY})
        return guess

    @staticmethod
    def _classify(classifier: Classifier, text: str) -> Guess:
        odds, rest = classifier.odds(text), asserted(text)
        if rest is None:
            return Guess(odds)
        # "Don't stop, just pause" still asks for the pause, and "I did not skip it" may be a correction.
        asked = (Guess(classifier.odds(rest)).route().intent if rest else None, Intent.CORRECT)
        return Guess({intent: share for intent, share in odds.items() if intent in asked or intent not in COMMANDS})


def settle(guess: Guess, model: ChatModel, text: str, situation: str, topics: bool = True) -> Route:
    """The route of a doubtful guess. If the language model fails, the guess stands."""
    rivals = dict(list(guess.routes.items())[:2])
    try:
        opinion = arbiter.weigh(model, text, situation, tuple(rivals))
        if not rivals:
            route = Guess(opinion).route()
            return Route(arbiter.topic(model, text)) if route.intent is Intent.NOTES and topics else route
    except ModelError:
        return guess.route()
    chosen = max(rivals, key=lambda intent: rivals[intent] * (MODEL_DOUBT + opinion[intent]))
    if chosen in LOSES_PROGRESS and opinion[chosen] >= SURE and rivals[chosen] >= CONCEIVABLE:
        return Route(chosen, confirm=True)
    return guess.route(chosen)


def _coarse(intent: Intent) -> Intent:
    return intent if intent in COMMANDS else Intent.LOOK if intent in VISUAL else Intent.NOTES
