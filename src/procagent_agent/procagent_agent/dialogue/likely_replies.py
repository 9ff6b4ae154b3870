"""How the answers to the commonest questions would begin now, so that their sound can be made before they are asked."""

from procagent_agent.routing.intents import Intent
from procagent_runtime.io.sentence_splitter import sentences

from . import state_answers
from .session_context import SessionContext

# The likeliest first.
QUESTIONS = (Intent.UPCOMING, Intent.CURRENT, Intent.LEFT, Intent.STATUS, Intent.TIME, Intent.DONE)


def likely_openings(context: SessionContext) -> list[str]:
    """The first sentence of each answer. The rest is synthesized while that one is being said."""
    answers = (state_answers.answer(intent, "", context) for intent in QUESTIONS)
    return list(dict.fromkeys(next(sentences([answer])) for answer in answers if answer))
