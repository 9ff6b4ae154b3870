"""Follow-ups, which lean on what was last spoken of: "and after that?", "why?", "which one?", "and the bolts?"."""

from dataclasses import replace

from procagent_agent.routing.intents import COMMANDS, FOLLOW_UPS, TROUBLE, Clause, Intent, Route
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.phrases import joined, lowered, major, numbered, with_how
from procagent_agent.wording.words import plain
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import sentence, word_pattern

from . import briefings
from .position import position
from .session_context import SessionContext, Topic
from .task_progress import TaskProgress


def topic_of(question: Clause, context: SessionContext) -> Topic:
    """What a question is about: the step that it names, or else the one that its answer will."""
    progress, intent = context.progress, question.route.intent
    is_onward = intent is Intent.UPCOMING and not word_pattern("requests.neighbouring_step").search(
        plain(question.text)
    )
    if (named := mentioned(question.text, context.procedure)) and not is_onward:
        return Topic(named[0], intent, question.text)
    if intent is Intent.LEFT and word_pattern("requests.how_many").search(plain(question.text)):
        return Topic(next(iter(major(progress.remaining)), None), intent, question.text)
    if intent in (Intent.UPCOMING, Intent.STATUS, Intent.CURRENT):
        place = int(progress.in_hand is not None and intent is not Intent.CURRENT)
        return Topic(next(iter(progress.remaining[place:]), None), intent, question.text, place)
    return replace(context.topic, intent=intent, question=question.text)


def completed(clause: Clause, topic: Topic) -> Clause:
    """The last question again with a new subject, if the clause is no more than that. Otherwise the clause itself."""
    if clause.route.intent in (Intent.REPEAT, Intent.STATUS) and word_pattern("requests.asks_a_fact").search(
        plain(clause.text)
    ):
        return Clause(clause.text, replace(clause.route, intent=Intent.NOTES))  # "how much flour was that again?"
    match = word_pattern("requests.new_subject").fullmatch(plain(clause.text))
    if not (match and topic.intent) or clause.route.intent in (*COMMANDS, *TROUBLE, *FOLLOW_UPS, Intent.UPCOMING):
        return clause
    if topic.intent.is_of_state:
        return Clause(match[1], Route(topic.intent))
    question = plain(topic.question).rstrip("?.! ")
    old = list(word_pattern("requests.subject").finditer(question))
    text = f"{question[: old[-1].start()]}{match[1]}{question[old[-1].end() :]}" if old else f"{question} {match[1]}"
    return Clause(f"{text}?", Route(topic.intent))


def answer(intent: Intent, context: SessionContext) -> tuple[str, Topic]:
    """The answer to one of `FOLLOW_UPS`, and the topic after it."""
    progress, topic = context.progress, context.topic
    step = topic.step or next(iter(major(progress.remaining)), None)
    if step is None:
        return position(progress), topic
    if intent is Intent.THEN:
        return _after(progress, topic)
    if intent is Intent.WHY:
        return _reason(progress, step, topic.intent in (Intent.HELP, Intent.ALLOWED, Intent.ORDER)), topic
    named = sentence("follow_ups.this_one", step=numbered(step, progress.count(step) + (step != progress.in_hand)))
    return joined(with_how(named, step), briefings.needs(step)), topic


def _after(progress: TaskProgress, topic: Topic) -> tuple[str, Topic]:
    remaining = progress.remaining
    place = topic.place
    if place is None:
        place = max((i for i, step in enumerate(remaining) if step == topic.step), default=0)
    # A minor step alone says little, before or after.
    count = 2 if any(step.minor for step in remaining[place : place + 2]) else 1
    places = range(place + 1, min(len(remaining), place + 1 + count))
    titles = [
        numbered(remaining[i], progress.state.of(remaining[i].id).done + remaining[: i + 1].count(remaining[i]))
        for i in places
    ]
    if not titles:
        return sentence("follow_ups.nothing_after"), topic
    topic = Topic(remaining[places[-1]], place=places[-1])
    if len(titles) == 1:
        return sentence("follow_ups.after_that", step=titles[0]), topic
    return sentence("follow_ups.after_that_two", step=titles[0], next=titles[1]), topic


def _reason(progress: TaskProgress, step: Step, is_of_order: bool) -> str:
    """Why a step must wait, if it must, and any reason that its author has written."""
    lacking = major(progress.lacking(step) or []) if step != progress.in_hand else []
    order = ""
    if lacking and not lacking[0].minor:
        order = sentence("follow_ups.because_order", earlier=lacking[0].title, later=step.title)
    elif later := [one for one in major(progress.ahead) if progress.comes_before(step, one)] if is_of_order else []:
        order = sentence("follow_ups.because_order", earlier=step.title, later=later[0].title)
    known, gives_reason = step.knowledge, word_pattern("retrieval.reason").search
    written = [*step.briefing.warnings, *sentences([known.how])]
    written += [sentence("knowledge.avoid", text=lowered(mistake)) for mistake in known.mistakes if mistake]
    reason = next((text for text in written if gives_reason(plain(text))), "")
    return joined(order, reason or briefings.all_warnings(step)) or sentence("follow_ups.no_reason")
