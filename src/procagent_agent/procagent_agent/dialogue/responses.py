"""What one request comes to, by its intent: an answer, an act, a question back, or a query for a model."""

from procagent_agent.routing.intents import FOLLOW_UPS, SNAGS, VISUAL, Clause, Intent
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.phrases import joined, lowered, major
from procagent_agent.wording.words import plain
from procagent_runtime.language import sentence, word_pattern

from . import follow_ups, state_answers
from .command_help import help_on
from .effects import Act, Claim, Command, GiveValue, Query, Reply, Response, TakeBack
from .position import position
from .session_context import SessionContext
from .session_summary import SessionSummary

UNDONE_BY = {Intent.PAUSE: Intent.RESUME, Intent.RESUME: Intent.PAUSE} | dict.fromkeys(
    (Intent.NEXT, Intent.SKIP, Intent.RESTART), Intent.UNDO
)


def to_question(clause: Clause, context: SessionContext, is_optional: bool) -> Response:
    """Answers a question or a remark about the work, and notes its topic. It changes nothing in the run."""
    intent, text = clause.route.intent, clause.text
    if intent is Intent.HELP:
        return Response(reply=help_on(text, sentence("help.general")))
    if intent in FOLLOW_UPS:
        reply, context.topic = follow_ups.answer(intent, context)
        return Response(reply=reply)
    if intent is Intent.FIRST_AID:
        return Response(query=Query(text, intent, SessionSummary.of(context), otherwise=""))
    earlier, context.topic = context.topic, follow_ups.topic_of(clause, context)
    if intent is Intent.INSPECT and not context.can_look:
        return Response(reply=joined(sentence("knowledge.no_picture"), _what_to_check(context)))
    if intent is Intent.LOOK and not context.can_look:
        otherwise = "" if is_optional else sentence("knowledge.no_picture")
        return Response(query=Query(text, Intent.NOTES, SessionSummary.of(context), earlier.step, otherwise))
    if intent is Intent.PLAN and (early := _too_early(text, context)):
        return Response(reply=early)
    if intent in (Intent.NOTES, Intent.PLAN, *VISUAL, *SNAGS):
        return Response(
            query=Query(text, intent, SessionSummary.of(context), earlier.step, "" if is_optional else None)
        )
    context.is_instructed |= intent in (Intent.UPCOMING, Intent.CURRENT)
    return Response(reply=state_answers.answer(intent, text, context))


def to_remark(intent: Intent) -> Response:
    if intent is Intent.THANKS:
        return Response(reply=sentence("conversation.welcome"))
    return Response(
        reply=sentence("conversation.sympathy" if intent is Intent.GRUMBLE else "conversation.acknowledged")
    )


def to_second_thoughts(clause: Clause, last_act: Act | Reply | None, context: SessionContext) -> Response:
    """Reverses what their last utterance did, unless they name another command than that was."""
    named = word_pattern("vetoes.command").search(plain(clause.text))
    reverse = Intent.UNDO if isinstance(last_act, Claim | TakeBack | GiveValue) else None
    if isinstance(last_act, Command):
        reverse = UNDONE_BY.get(last_act.intent)
    names_skip = bool(named and named[0].startswith(Intent.SKIP.name.lower()))
    if reverse is None or (names_skip and last_act != Command(Intent.SKIP)):
        return Response(reply=joined(sentence("conversation.nothing_changed"), position(context.progress)))
    return Response((Command(reverse),))


def has_gone_on_too_soon(clause: Clause, last_act: Act | Reply | None, context: SessionContext) -> bool:
    """Whether it is "I'm not done yet" just after they said that they were."""
    is_denial = clause.route.intent is Intent.NOT_DONE
    return is_denial and last_act == Command(Intent.NEXT) and not mentioned(clause.text, context.procedure)


def _what_to_check(context: SessionContext) -> str:
    """What they can check for themselves, of the step that they mean."""
    progress = context.progress
    steps = major([step for step in (context.topic.step, progress.in_hand, progress.last_begun) if step])
    done_when = steps[0].knowledge.done_when if steps else ""
    return sentence("knowledge.check_that", text=lowered(done_when)) if done_when else ""


def _too_early(text: str, context: SessionContext) -> str:
    """What must come before the step that they say that they are about to do, if anything must."""
    progress = context.progress
    for step in mentioned(text, context.procedure)[:1]:
        if step != progress.in_hand and any(not other.minor for other in progress.lacking(step) or ()):
            return state_answers.permission(progress, step)
    return ""
