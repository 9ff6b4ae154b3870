"""The arbiter: routing by the language model, from the probabilities of its reply's first token."""

from collections.abc import Mapping, Sequence

from procagent_runtime.language import prompt
from procagent_runtime.models.chat.model import ChatModel, Turn

from .intents import Intent, intent_words

# SmolLM2 ranks well, but is about this many times too slow to say "look". A surer model is hardly moved by it.
LOOK_BIAS = 14


def warm_up(model: ChatModel) -> None:
    """Have the model read the fixed part of the prompt before anyone is waiting."""
    model.prime(_turns("route", ""))


def weigh(model: ChatModel, text: str, situation: str, options: Sequence[Intent] = ()) -> dict[Intent, float]:
    """The probability of each of these routes, or of all routes if none is given."""
    labels = intent_words("routing.routes")
    odds = _ask(model, "route", f'({situation})\n"{text}"', {option: labels[option] for option in options or labels})
    odds = {intent: share * (LOOK_BIAS if intent is Intent.LOOK else 1) for intent, share in odds.items()}
    return {intent: share / sum(odds.values()) for intent, share in odds.items()}


def topic(model: ChatModel, text: str) -> Intent:
    """Which question about the state a text is. NOTES if it is none of them."""
    odds = _ask(model, "topic", f'"{text}"', intent_words("routing.topics"))
    return max(odds, key=odds.__getitem__)


def _ask(model: ChatModel, name: str, request: str, labels: Mapping[Intent, str]) -> dict[Intent, float]:
    return dict(zip(labels, model.choose(_turns(name, request), list(labels.values())), strict=True))


def _turns(name: str, request: str) -> list[Turn]:
    turns = [Turn("system", prompt(name))]
    for line in prompt(f"{name}_examples").splitlines():
        label, _, example = line.partition(": ")
        turns += [Turn("user", f'"{example}"'), Turn("assistant", label)]
    return [*turns, Turn("user", request)]
