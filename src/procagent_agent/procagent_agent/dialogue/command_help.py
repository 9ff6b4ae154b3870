"""The answer to a request for help."""

import re

from procagent_agent.wording.words import plain
from procagent_runtime.language import sentence, word_table

SENTENCES = {
    "next": "help.next",
    "skip": "help.skip",
    "undo": "help.undo",
    "pause": "help.pause",
    "resume": "help.resume",
    "restart": "help.restart",
    "stop": "help.stop",
    "repeat": "help.repeat",
}


def help_on(question: str, general: str) -> str:
    """A sentence on each command that the question names, or else the `general` help."""
    topics = word_table("requests.help_topics")
    named = [command for command, start in topics.items() if re.search(rf"\b(?:{start})", plain(question))]
    return " ".join(sentence(SENTENCES[command]) for command in named) or general
