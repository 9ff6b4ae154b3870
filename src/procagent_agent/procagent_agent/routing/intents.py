"""The intents: what an utterance can ask for. Each has a file of examples in the language's intents/ folder."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from procagent_agent.wording.words import words_in
from procagent_runtime.language import language_dir, word_table


class Intent(Enum):
    """A command, a question that code answers, a question that needs a model, or an aside."""

    NEXT = auto()
    SKIP = auto()
    RESTART = auto()
    STOP = auto()
    UNDO = auto()
    PAUSE = auto()
    RESUME = auto()
    CORRECT = auto()
    REPEAT = auto()
    # Code answers these from the state.
    STATUS = auto()
    UPCOMING = auto()
    CURRENT = auto()
    LEFT = auto()
    DONE = auto()
    ALLOWED = auto()
    ORDER = auto()
    TIME = auto()
    ERRORS = auto()
    HELP = auto()
    # These need a model.
    NOTES = auto()
    LOOK = auto()  # at whatever is there
    INSPECT = auto()  # the work on this step
    ASIDE = auto()  # nothing is asked for


LOSES_PROGRESS = (Intent.SKIP, Intent.RESTART, Intent.STOP, Intent.UNDO)
COMMANDS = (Intent.NEXT, *LOSES_PROGRESS, Intent.PAUSE, Intent.RESUME, Intent.CORRECT, Intent.REPEAT)
VISUAL = (Intent.LOOK, Intent.INSPECT)


@dataclass(frozen=True)
class Route:
    """The router's decision on one utterance."""

    intent: Intent
    confirm: bool = False  # it would lose progress, and may not be what was meant

    @property
    def vision(self) -> bool:
        return self.intent in VISUAL

    @property
    def control(self) -> str | None:
        """The command's name as `procagent route` prints it, or None for a question."""
        return self.intent.name.lower() if self.intent in (*COMMANDS, Intent.STATUS) else None


def bare(text: str) -> str:
    """A text without case and punctuation, which recognizers give or not as they please."""
    return " ".join(words_in(text.replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")))


def intent_words(key: str) -> dict[Intent, str]:
    """A table of words/ that gives one word for each of some intents."""
    return {Intent[name.upper()]: word for name, word in word_table(key).items()}


@cache
def examples() -> dict[str, Intent]:
    """Every example utterance, with its intent."""
    folder = language_dir() / "intents"
    return {
        line: intent
        for intent in Intent
        for line in (folder / f"{intent.name.lower()}.txt").read_text("utf-8").splitlines()
    }
