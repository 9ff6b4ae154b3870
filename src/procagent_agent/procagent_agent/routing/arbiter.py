"""Routing by the language model, from the first token's probabilities."""

from collections.abc import Mapping, Sequence

from procagent_runtime.language import prompt
from procagent_runtime.models.chat.model import ChatModel, Turn

from .intents import Intent

# Each is one token in common vocabularies. LOOK stands for both visual intents, and NOTES for all the other questions.
ROUTES = {
    Intent.NEXT: "next",
    Intent.SKIP: "skip",
    Intent.RESTART: "reset",
    Intent.STOP: "stop",
    Intent.UNDO: "back",
    Intent.PAUSE: "wait",
    Intent.RESUME: "continue",
    Intent.CORRECT: "wrong",
    Intent.REPEAT: "again",
    Intent.LOOK: "look",
    Intent.NOTES: "answer",
}
# SmolLM2 ranks well, but is about this many times too slow to say "look". A surer model is hardly moved by it.
LOOK_BIAS = 14
TOPICS = {
    Intent.UPCOMING: "next",
    Intent.LEFT: "left",
    Intent.DONE: "done",
    Intent.ALLOWED: "allowed",
    Intent.ORDER: "order",
    Intent.TIME: "time",
    Intent.ERRORS: "mistake",
    Intent.NOTES: "other",
}


def warm_up(model: ChatModel) -> None:
    model.prime(_turns("route", ""))


def weigh(model: ChatModel, text: str, situation: str, options: Sequence[Intent] = ()) -> dict[Intent, float]:
    """Among these routes, or all of them."""
    odds = _ask(model, "route", f'({situation})\n"{text}"', {option: ROUTES[option] for option in options or ROUTES})
    odds = {intent: share * (LOOK_BIAS if intent is Intent.LOOK else 1) for intent, share in odds.items()}
    return {intent: share / sum(odds.values()) for intent, share in odds.items()}


def topic(model: ChatModel, text: str) -> Intent:
    odds = _ask(model, "topic", f'"{text}"', TOPICS)
    return max(odds, key=odds.__getitem__)


def _ask(model: ChatModel, name: str, request: str, labels: Mapping[Intent, str]) -> dict[Intent, float]:
    return dict(zip(labels, model.choose(_turns(name, request), list(labels.values())), strict=True))


def _turns(name: str, request: str) -> list[Turn]:
    turns = [Turn("system", prompt(name))]
    for line in prompt(f"{name}_examples").splitlines():
        label, _, example = line.partition(": ")
        turns += [Turn("user", f'"{example}"'), Turn("assistant", label)]
    return [*turns, Turn("user", request)]
