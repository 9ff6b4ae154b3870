"""The router: from an utterance to its route, by the classifier where that is sure and else by the language model."""

from collections import defaultdict
from dataclasses import dataclass, replace

from procagent_agent.models.embedding import Embedder
from procagent_agent.wording.words import plain
from procagent_runtime.errors import ModelError
from procagent_runtime.language import word_pattern
from procagent_runtime.models.chat.model import ChatModel

from . import arbiter
from .classifier import Classifier
from .clauses import clauses_of, is_question, without_conjunction
from .intents import (
    COMMANDS,
    LEVELS,
    LOSES_PROGRESS,
    REMARKS,
    REPORTS,
    SNAGS,
    STATEMENTS,
    TROUBLE,
    VISUAL,
    Clause,
    Intent,
    Route,
    bare,
    examples,
    intent_words,
)
from .vetoes import asserted, last_request

# A command that loses progress is obeyed if it is sure, and asked about if it is likely. Others need less.
SURE, LIKELY, CONCEIVABLE = 0.8, 0.5, 0.3
CLOSE = 2.0  # the two likeliest routes are in doubt when neither is this many times the other
MODEL_DOUBT = 0.25  # so the language model can tip a close call, and no more
# The odds are weighed by these: whom it is said to is decided apart, and a missed injury costs more than a question.
WEIGHTS = {Intent.OTHER_TALK: 0.3, Intent.HURT: 2.0}
OF_THE_BODY = 8.0  # in place of HURT's weight, if they speak of a part of their body
STATED_LOOK = 0.25  # people seldom ask it to look, or about their progress, by making a statement
# What a question is about if it sounds like one of these, since a question changes nothing.
ASKED = {Intent.NEXT: Intent.UPCOMING, Intent.PLAN: Intent.ALLOWED} | dict.fromkeys(REPORTS, Intent.DONE)
GROUPS = (
    dict.fromkeys(VISUAL, Intent.LOOK) | dict.fromkeys(REMARKS, Intent.ASIDE) | dict.fromkeys(SNAGS, Intent.PROBLEM)
)


@dataclass(frozen=True)
class Guess:
    """The probability of each intent. It is empty when all is left to the language model."""

    odds: dict[Intent, float]
    overheard: float = 0.0
    is_question: bool = False
    clauses: tuple[Clause, ...] = ()

    @property
    def routes(self) -> dict[Intent, float]:
        """The probabilities summed over intents that are dealt with alike, the likeliest first."""
        sums: dict[Intent, float] = defaultdict(float)
        for intent, share in self.odds.items():
            sums[_coarse(intent)] += share
        return dict(sorted(sums.items(), key=lambda pair: -pair[1]))

    @property
    def doubtful(self) -> bool:
        """Whether the language model could help: the two likeliest routes are close, and it knows both."""
        rivals = list(self.routes.items())[:2]
        if len(rivals) < 2:
            return not rivals
        is_known = all(intent in intent_words("routing.routes") for intent, _ in rivals)
        is_for_code = any(self.route(intent).intent.is_of_state for intent, _ in rivals[:1])
        return is_known and not is_for_code and rivals[0][1] <= CLOSE * rivals[1][1] and self.overheard < LIKELY

    def route(self, coarse: Intent | None = None) -> Route:
        """The route under this coarse label, or under the likeliest. An unlikely command gives way to the next."""
        routes = self.routes
        order = [*filter(None, [coarse]), *routes, Intent.NOTES]
        coarse = next(one for one in order if routes.get(one, 1.0) >= _least_share(one))
        intent = max((i for i in self.odds if _coarse(i) is coarse), key=self.odds.__getitem__, default=coarse)
        share = routes.get(coarse, 0.0)
        # "That's on" is "next" and a report alike, so neither takes from the other.
        as_report = 0.0 if self.is_question else routes.get(Intent.REPORT, 0.0) + routes.get(Intent.NEXT, 0.0)
        share = max(share, as_report) if intent in (Intent.REPORT, Intent.NEXT) else share
        confirm = share < SURE if intent in LOSES_PROGRESS else share < LIKELY and intent in (*REPORTS, *TROUBLE)
        confirm |= intent is Intent.HURT and self.overheard > CONCEIVABLE
        if self.is_question:
            intent = ASKED.get(intent, Intent.NOTES if coarse is Intent.ASIDE else intent)
            confirm = intent in (*LOSES_PROGRESS, Intent.PAUSE, Intent.RESUME, Intent.CALL, *LEVELS) or confirm
        return Route(intent, confirm and intent not in ASKED.values(), share, self.overheard, self.clauses, as_report)


class Router:
    """Guesses an utterance's intent from the examples, the classifier and the vetoes, with no language model."""

    def __init__(self, embedder: Embedder, learned: bool = True) -> None:
        self._classifier, self._learned = Classifier(embedder, examples()), learned
        # In the paper's design, only a command's own name goes without the language model.
        known = examples() if learned else {name: i for i, name in intent_words("routing.command_names").items()}
        self._known = {bare(text): intent for text, intent in known.items()}

    def guess(self, text: str) -> Guess:
        whole, texts = self._guess(text), clauses_of(text)
        if not self._learned and bare(text) not in self._known:
            # The paper's router has no label for these.
            return whole if whole.route().intent in (*REPORTS, *TROUBLE, *LEVELS) else Guess({})
        if len(texts) > 1:
            clauses = tuple(Clause(one, self._guess(without_conjunction(one)).route()) for one in texts)
            whole = replace(whole, clauses=clauses)
        # A long reason can drown the plain command that follows it. That is then likely, and no more.
        if whole.route().intent in (*STATEMENTS, Intent.NOTES) and (request := last_request(text)):
            intent, share = max(self._classifier.odds(request).items(), key=lambda pair: pair[1])
            if intent in COMMANDS and share >= SURE:
                return replace(whole, odds={intent: LIKELY})
        return whole

    def _guess(self, text: str) -> Guess:
        if not bare(text):
            return Guess({Intent.ASIDE: 1.0})
        odds = self._classifier.odds(text)
        overheard = odds[Intent.OTHER_TALK]
        if word_pattern("clauses.second_thought").fullmatch(plain(text)):
            return Guess({Intent.RETRACT: 1.0}, overheard)
        if word_pattern("clauses.redo").search(plain(text)) and not is_question(text) and bare(text) not in self._known:
            return Guess({Intent.REMOVED: 1.0}, overheard)
        if known := self._known.get(bare(text)):
            return Guess({known: 1.0}, overheard, is_question(text))
        is_statement = not (is_question(text) or word_pattern("clauses.looking").search(plain(text)))
        weights = WEIGHTS | dict.fromkeys(VISUAL if is_statement else (), STATED_LOOK)
        if is_statement and len(text.split()) > 3 and not word_pattern("clauses.asking").search(plain(text)):
            weights |= {intent: STATED_LOOK for intent in Intent if intent.is_of_state}
        if is_statement and word_pattern("vetoes.body").search(plain(text)):
            weights |= {Intent.HURT: OF_THE_BODY}
        odds = {intent: share * weights.get(intent, 1.0) for intent, share in odds.items()}
        odds = {intent: share / sum(odds.values()) for intent, share in odds.items()}
        if (rest := asserted(text)) is not None:
            # "Don't stop, just pause" still asks for the pause, and "I did not skip it" may be a correction.
            asked = (Guess(self._classifier.odds(rest)).route().intent if rest else None, Intent.CORRECT)
            odds = {intent: share for intent, share in odds.items() if intent in asked or intent not in COMMANDS}
        return Guess(odds, overheard, is_question(text))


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
        return Route(chosen, True, rivals[chosen], guess.overheard, guess.clauses)
    return guess.route(chosen)


def _coarse(intent: Intent) -> Intent:
    is_own = intent in (*COMMANDS, *STATEMENTS, *TROUBLE, *LEVELS)
    return GROUPS.get(intent, intent if is_own else Intent.NOTES)


def _least_share(coarse: Intent) -> float:
    if coarse in LOSES_PROGRESS:
        return LIKELY
    return CONCEIVABLE if coarse in (*COMMANDS, *REPORTS, *TROUBLE, *LEVELS, Intent.RETRACT) else 0.0
