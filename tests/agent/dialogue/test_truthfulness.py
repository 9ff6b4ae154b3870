"""Every question of a model-labelled bank, in every state of the coffee table.

The oracle knows this table's order by heart, and fails any sentence that it cannot read.
"""

import csv
import re
from collections import Counter, deque
from dataclasses import replace
from functools import cache

import pytest

from procagent_agent.dialogue import state_answers
from procagent_agent.dialogue.effects import Query
from procagent_agent.dialogue.session_context import SessionContext
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.knowledge.knowledge_base import KnowledgeBase
from procagent_agent.knowledge.quoting import from_notes
from procagent_agent.routing.intents import COMMANDS, Intent
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entry
from procagent_fsm.model.events import Basis, Mistake
from procagent_fsm.model.hypothesis import hypothesis_of
from tests.helpers.support import ROOT

TASK = load_task("lack_coffee_table")
TITLES = [step.title for step in TASK.procedure.steps]
PICK, LEG, FLIP, LIFT, SHELF = TITLES
ORDER = [PICK, LEG] * 4 + [FLIP, LIFT, SHELF]
NEEDS = {title: ORDER.count(title) for title in TITLES}
STEP = f"({'|'.join(TITLES)})"
QUOTING = r"^(?:my notes say: )?(?:avoid |it is done when |to put it right: )?"
KNOWLEDGE = " ".join(repr(step.knowledge) for step in TASK.procedure.steps).lower()


def states():
    """Any step at any time, legal or not, in hand or finished; and each skip of the step that is due."""
    seen, waiting = set(), deque([()])
    while waiting:
        history = waiting.popleft()
        progress = hypothesis_of(TASK.procedure, tuple(entry.step for entry in history)).progress
        if (key := (progress, frozenset(Counter(history).items()))) not in seen:
            seen.add(key)
            run_state = RunState(TASK.procedure)
            run_state.history.rewrite(history)
            state = run_state.state()
            context = SessionContext(TASK.procedure, state, {id: TASK.fit.usual_s(id) for id in TASK.procedure.ids})
            yield context, history
            done = tuple(Entry(entry.step, entry.basis, 0, 0) for entry in history)
            waiting.append(done)
            for i, title in enumerate(TITLES):
                if run_state.history.progress.counts[i] < NEEDS[title]:
                    waiting.append((*done, Entry(i, Basis.SEEN, 0)))
                    if TASK.procedure.ids[i] in state.allowed:
                        waiting.append((*done, Entry(i, Basis.SKIPPED, 0, 0)))


class Oracle:
    def __init__(self, history):
        self.hand = TITLES[history[-1].step] if history and history[-1].done_s is None else None
        self.passed = {t: sum(TITLES[e.step] == t for e in history) for t in TITLES}
        self.left_out = {t: sum(TITLES[e.step] == t and e.basis is Basis.SKIPPED for e in history) for t in TITLES}
        self.done = {t: self.passed[t] - self.left_out[t] - (t == self.hand) for t in TITLES}
        self.passed[PICK] = max(self.passed[PICK], self.passed[LEG])  # a leg that is in has been picked up
        self.to_go = {t: NEEDS[t] - self.passed[t] for t in TITLES}
        self.finished = [TITLES[e.step] for e in history if e.done_s is not None and e.basis is not Basis.SKIPPED]

    def may_begin(self, title):
        passed = self.passed
        conditions = {
            PICK: passed[PICK] == passed[LEG],
            LEG: passed[LEG] < passed[PICK],
            FLIP: passed[LEG] == 4,
            LIFT: (passed[PICK], passed[LEG], passed[FLIP]) == (4, 4, 1),
            SHELF: (passed[PICK], passed[LEG], passed[FLIP], passed[LIFT]) == (4, 4, 1, 1),
        }
        return self.to_go[title] > 0 and conditions[title]

    def holds(self, sentence):
        left = sum(self.to_go.values()) + bool(self.hand)
        forms = {
            rf"The current step is to {STEP}(?: \((\d) of 4\))?": lambda t, n: (
                t == self.hand and int(n or 1) == self.passed[t]
            ),
            r"The next step is to (.*)": lambda text: all(
                self.may_begin(t) and int(n or 1) == self.passed[t] + 1
                for t, n in re.findall(rf"{STEP}(?: \((\d) of 4\))?", text)
            ),
            rf"You can {STEP} now": lambda t: self.may_begin(t) and not self.hand,
            rf"Once you have finished this step, you can {STEP}": lambda t: self.may_begin(t) and self.hand,
            rf"Before you {STEP}, you still need to (finish this step, then )?(.*)": lambda t, finish, text: (
                not self.may_begin(t)
                and (self.hand or not finish)
                and all(0 < n <= self.to_go[other] for other, n in repetitions(text).items())
            ),
            r"(?:By my count, you still|You still|After it, you) need to (.*)": lambda text: all(
                0 < n <= self.to_go[t] for t, n in repetitions(text).items()
            ),
            r"(\d+) steps? (?:is|are) left(, counting this one)?": lambda n, this: (
                (int(n), bool(this)) == (left, bool(self.hand))
            ),
            r"No step is left": lambda: not left,
            r"No step comes after it": lambda: left == 1 and self.hand,
            r"You have done (\d+) of 11 steps": lambda n: int(n) == sum(self.done.values()),
            r"Done so far: (.*)": lambda text: all(self.done[t] == n for t, n in repetitions(text).items()),
            r"No step is finished yet": lambda: not any(self.done.values()),
            rf"The step to {STEP} is done (\d) of 4 times": lambda t, n: self.done[t] == int(n),
            rf"The step to {STEP} is (not )?done": lambda t, no: self.done[t] == (not no),
            r"You chose to skip it.*": lambda: any(self.left_out.values()),
            r"You chose not to (.*)": lambda text: all(self.left_out[t] for t in repetitions(text)),
            rf"The last step that you finished was to {STEP}.*": lambda t: t == self.finished[-1],
            rf"The step to {STEP} comes before the step to {STEP}": lambda a, b: ORDER.index(a) < ORDER.index(b),
            rf"The step to {STEP} comes (.*), and is needed (once|4 times)": lambda t, text, n: (
                NEEDS[t] == (1 if n == "once" else 4)
                and all(
                    (ORDER.index(other) < ORDER.index(t)) == (word == "after")
                    for word, other in re.findall(rf"(after|before) the step to {STEP}", text)
                )
            ),
            r"There are 11 steps in all": lambda: True,
            r"You need to (.*)": lambda text: list(repetitions(text).items()) == [(LEG, 4), (FLIP, 1), (SHELF, 1)],
            r"The rest should take about \d+ (?:seconds|minutes)": lambda: left,
            r"It is too late to (.*)": lambda text: False,
            r"I have no mistake on record|I do not know|My notes do not cover that": lambda: True,
        }
        for form, check in forms.items():
            if match := re.fullmatch(rf"(?:{form})\.", sentence):
                return bool(check(*match.groups()))
        return re.sub(QUOTING, "", sentence.lower()) in KNOWLEDGE


def repetitions(text):
    found = re.findall(rf"{STEP}(?: (\d) (?:more )?times)?", text)
    assert found, text
    return {title: int(n or 1) for title, n in found}


@pytest.fixture(scope="module")
def bank(router):
    with (ROOT / "tests/data/questions.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) >= 20 and len({row["category"] for row in rows}) == 3
    texts = {row["text"].format(step=title): Intent[row["intent"].upper()] for row in rows for title in TITLES}
    return {text: (router.guess(text).route().intent, meant) for text, meant in texts.items()}


def test_the_bank_is_understood(bank):
    wrong = {text: got for text, (got, meant) in bank.items() if got is not meant}
    assert len(wrong) <= 0.1 * len(bank), wrong
    assert not any(got in (Intent.LOOK, Intent.INSPECT, Intent.ASIDE) or got in COMMANDS for got in wrong.values()), (
        wrong
    )


@pytest.mark.patient
@pytest.mark.parametrize("every", [7, pytest.param(1, marks=pytest.mark.long)])
def test_no_answer_contradicts_the_task_model(bank, embedder, monkeypatch, every):
    vectors = {text: embedder.embed([text]) for text in bank}
    knowledge = KnowledgeBase(embedder, TASK.procedure)
    monkeypatch.setattr(embedder, "embed", lambda texts: vectors[texts[0]])  # the same few, thousands of times
    count = 0
    for context, history in states():
        count += 1
        if count % every:
            continue
        holds, summary = cache(Oracle(history).holds), SessionSummary.of(context)
        for text, (intent, _) in bank.items():
            if intent is Intent.NOTES:
                answer = " ".join(sentence.text for sentence in from_notes(Query(text, intent, summary), knowledge))
            else:
                answer = state_answers.answer(intent, text, context)
            assert all(map(holds, answer.replace(". ", ".\n").split("\n"))), (text, answer, history)
    assert (count, len(bank)) == (8670, 46)


def at(*titles, hand=False):
    history = tuple(Entry(TITLES.index(t), Basis.SEEN, 0, 0) for t in titles)
    run_state = RunState(TASK.procedure)
    run_state.history.rewrite(history)
    if hand:
        run_state.history.resume()
    return SessionContext(TASK.procedure, run_state.state())


@pytest.mark.parametrize(
    ("context", "text", "answer"),
    [
        (
            at(*ORDER[:4]),
            "Can I fit the shelf yet?",
            "Before you attach the shelf, you still need to screw in a leg 2 more times and flip the table.",
        ),
        (at(*ORDER[:8], hand=True), "Can I flip it?", "Once you have finished this step, you can flip the table."),
        (at(*ORDER[:8]), "Can I flip it?", "You can flip the table now."),
        (
            at(*ORDER[:6], FLIP),
            "Can I fit the shelf yet?",
            "Before you attach the shelf, you still need to screw in a leg once more.",
        ),
        (at(*ORDER[:2]), "How many legs are left?", "You still need to screw in a leg 3 more times."),
        (at(*ORDER), "How much time remains?", "No step is left."),
    ],
)
def test_the_answer_is_the_one_that_was_asked_for(router, context, text, answer):
    assert state_answers.answer(router.guess(text).route().intent, text, context) == answer


def test_only_the_last_few_errors_are_told():
    context = at()
    context.state = replace(context.state, mistakes=tuple(Mistake(i, "flip_table", ()) for i in range(9)))
    assert state_answers.answer(Intent.ERRORS, "", context).count("out of turn") == 3
