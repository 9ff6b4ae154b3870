"""Language models as judges of answers, and how well each tells known good answers from bad ones."""

import json
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean

from procagent.evaluation.scoring.truth import Truth
from procagent.jobs.cache import Memo
from procagent.jobs.progress import note, progress
from procagent_agent.knowledge.paper_answering import record
from procagent_fsm.model.rules import allowed
from procagent_runtime.errors import ModelError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.documents import Document, Strict
from procagent_runtime.io.text import read_text
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel, Turn
from procagent_runtime.models.profiles import ChatSettings

RUBRICS = ("consistency", "correctness", "helpfulness")
SCORE = {"enum": list(range(6))}
SCHEMA = {"type": "object", "properties": dict.fromkeys(RUBRICS, SCORE), "required": RUBRICS}
MOST_TOKENS = 64
Marks = dict[str, int]


@dataclass(frozen=True, order=True)
class Exchange:
    """A question and its answer, with the facts to judge it by."""

    facts: str
    question: str
    answer: str


class Known(Strict):
    """A question with one good answer and some bad ones, to test a judge."""

    facts: str
    question: str
    good: str
    bad: dict[str, str]  # by the rubric that each fails


class KnownAnswers(Strict):
    """The file config/study/known_answers.yaml."""

    format: int
    cases: list[Known]


def facts_at(truth: Truth, t_s: float) -> str:
    """What a judge is told: the notes round the step that is really being done, and the true progress."""
    procedure, progress, at = truth.procedure, truth.progress(t_s), truth.state(t_s)
    steps, near = procedure.steps, at or 0
    counts = (f"{step.title} {n}/{step.count}" for step, n in zip(steps, progress.counts, strict=True))
    early = [steps[repetition.step].title for repetition in truth.mistakes if repetition.start_s <= t_s]
    lines = [
        f"Task: {procedure.name}.",
        *map(record, steps[max(0, near - 1) : near + 2]),
        f"Begun so far, in the task's order: {', '.join(counts)}.",
        f"Current step: {'none' if at is None else steps[at].title}.",
        f"Allowed next: {', '.join(steps[i].title for i in allowed(procedure, progress)) or 'nothing'}.",
        f"Begun too early: {', '.join(early) or 'nothing'}.",
    ]
    return "\n".join(lines)


def judge_all(
    settings: ChatSettings, exchanges: Sequence[Exchange], memo: Memo
) -> tuple[dict[Exchange, Marks], dict[str, float]]:
    """The marks, and for each rubric how often the known good answer got more than the known bad one."""
    cases = Document.read(config_dir() / "study/known_answers.yaml").validate(KnownAnswers).cases
    known = [Exchange(case.facts, case.question, text) for case in cases for text in (case.good, *case.bad.values())]
    rubric, marks = read_text(config_dir() / "study/rubric.txt"), {}
    with ExitStack() as stack:
        model = cache(lambda: stack.enter_context(closing(open_chat(settings))))

        def mark(exchange: Exchange) -> Marks:
            return _mark(model(), rubric, exchange)

        wanted = sorted({*exchanges, *known})  # so that those with the same facts share the prompt cache
        for one in progress(wanted, f"judging with {settings.model.name}", len(wanted)):
            try:
                marks[one] = memo.data(("marks", rubric, one, settings.model, settings.url), partial(mark, one))
            except ModelError as error:
                note(f"warning: an answer is left unmarked: {error}")

    def prefers_good(case: Known, name: str) -> bool:
        good, bad = (marks.get(Exchange(case.facts, case.question, text)) for text in (case.good, case.bad[name]))
        return bool(good and bad and good[name] > bad[name])

    return marks, {name: fmean(prefers_good(case, name) for case in cases) for name in RUBRICS}


def _mark(model: ChatModel, rubric: str, exchange: Exchange) -> Marks:
    text = f"Facts:\n{exchange.facts}\n\nQuestion: {exchange.question}\nAnswer: {exchange.answer or '(none)'}"
    written = "".join(model.stream([Turn("system", rubric), Turn("user", text)], MOST_TOKENS, schema=SCHEMA))
    try:
        return {name: int(json.loads(written)[name]) for name in RUBRICS}
    except (ValueError, LookupError, TypeError):
        raise ModelError(f"a judge wrote '{written[:80]}' in place of its marks") from None
