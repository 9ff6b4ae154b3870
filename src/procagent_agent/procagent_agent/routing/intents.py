"""The intents: what an utterance can ask for. Each has a file of examples in the language's intents/ folder."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from procagent_agent.wording.words import words_in
from procagent_runtime.language import language_dir, word_table


class Intent(Enum):
    """What an utterance, or one clause of it, is for."""

    NEXT = auto()
    SKIP = auto()
    RESTART = auto()
    STOP = auto()
    UNDO = auto()
    PAUSE = auto()
    RESUME = auto()
    CORRECT = auto()
    REPEAT = auto()
    RETRACT = auto()  # "no wait, don't"
    # The three levels of coaching
    COACH = auto()
    BRIEF = auto()
    SILENT = auto()
    # What they have done, or are about to do
    REPORT = auto()
    NOT_DONE = auto()
    REMOVED = auto()
    PLAN = auto()
    # Trouble
    HURT = auto()  # or in danger
    CALL = auto()  # for another person
    SAFE = auto()  # after all
    COMING = auto()  # "is anyone coming?"
    PROBLEM = auto()  # with the work
    DAMAGE = auto()  # a part or a tool is broken or missing
    # These follow on from what was last said.
    AGREE = auto()
    DISAGREE = auto()
    THEN = auto()
    WHY = auto()
    WHICH = auto()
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
    FIRST_AID = auto()  # what the notes say of an injury. Nobody asks for it: it follows HURT
    LOOK = auto()  # at whatever is there
    INSPECT = auto()  # the work on this step
    # Nothing is asked for.
    THANKS = auto()
    GRUMBLE = auto()
    ASIDE = auto()
    OTHER_TALK = auto()  # between other people

    @property
    def is_of_state(self) -> bool:
        """Whether it is a question that code answers from the run's state."""
        return Intent.STATUS.value <= self.value <= Intent.HELP.value


LOSES_PROGRESS = (Intent.SKIP, Intent.RESTART, Intent.STOP, Intent.UNDO)
COMMANDS = (Intent.NEXT, *LOSES_PROGRESS, Intent.PAUSE, Intent.RESUME, Intent.CORRECT, Intent.REPEAT)
VISUAL = (Intent.LOOK, Intent.INSPECT)
LEVELS = (Intent.COACH, Intent.BRIEF, Intent.SILENT)
REPORTS = (Intent.REPORT, Intent.NOT_DONE, Intent.REMOVED)
SNAGS = (Intent.PROBLEM, Intent.DAMAGE)
TROUBLE = (Intent.HURT, Intent.CALL, Intent.SAFE, Intent.COMING)
FOLLOW_UPS = (Intent.THEN, Intent.WHY, Intent.WHICH)
ANSWERS = (Intent.AGREE, Intent.DISAGREE)
REMARKS = (Intent.THANKS, Intent.GRUMBLE, Intent.ASIDE, Intent.OTHER_TALK)
STATEMENTS = (*REPORTS, *SNAGS, *ANSWERS, *REMARKS, Intent.PLAN, Intent.SAFE, Intent.RETRACT)


@dataclass(frozen=True)
class Route:
    """The router's decision on one utterance, or on one clause."""

    intent: Intent
    confirm: bool = False  # it would change the run, and may not be what was meant
    share: float = field(default=1.0, compare=False)  # the intent's probability, if it is said to the agent
    overheard: float = field(default=0.0, compare=False)  # the probability that it is talk between others
    clauses: tuple["Clause", ...] = field(default=(), compare=False)  # if there are several
    as_report: float = field(default=0.0, compare=False)  # the probability that it says "done", whatever its intent

    @property
    def vision(self) -> bool:
        return self.intent in VISUAL

    @property
    def control(self) -> str | None:
        """The command's name as `procagent route` prints it, or None for a question."""
        if self.intent in REPORTS:
            return None if self.confirm else Intent.CORRECT.name.lower()
        return self.intent.name.lower() if self.intent in (*COMMANDS, Intent.STATUS) else None


@dataclass(frozen=True)
class Clause:
    """A part of an utterance that can stand alone, with its own route."""

    text: str
    route: Route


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
        if intent is not Intent.FIRST_AID
        for line in (folder / f"{intent.name.lower()}.txt").read_text("utf-8").splitlines()
    }
