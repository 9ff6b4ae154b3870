"""What one request comes to, by its intent: an answer, an act, a question back, or a query for a model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from procagent_agent.routing.counts import count_in
from procagent_agent.routing.intents import FOLLOW_UPS, SNAGS, VISUAL, Clause, Intent
from procagent_agent.routing.timer_requests import SetTimer, amended_timer
from procagent_agent.wording.mentions import NAMED, likeness, mentioned, telling_stems
from procagent_agent.wording.phrases import joined, lowered, major, times
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Countdown, Purpose
from procagent_runtime.language import sentence, word_pattern, word_table

from . import follow_ups, progress_reports, state_answers, timers, values
from .command_help import help_on
from .commands import due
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
        context.topic = follow_ups.topic_of(clause, context)
        return Response(reply=joined(_whether_to(text, context), help_on(text, sentence("help.general"))))
    if intent in FOLLOW_UPS:
        reply, context.topic = follow_ups.answer(intent, context)
        if intent is Intent.WHY and reply == sentence("follow_ups.no_reason"):
            return Response(query=Query(text, intent, SessionSummary.of(context), context.topic.step, reply))
        return Response(reply=reply)
    if intent is Intent.FIRST_AID:
        return Response(query=Query(text, intent, SessionSummary.of(context), otherwise=""))
    if intent in VISUAL and word_pattern("requests.where_it_goes").search(plain(text)):
        intent, clause = Intent.NOTES, Clause(text, replace(clause.route, intent=Intent.NOTES))
    if intent is Intent.NOTES and _is_only_of_a_step(text, "requests.may_i", context):
        intent = Intent.ALLOWED
    if intent is Intent.NOTES and _is_only_of_a_step(text, "requests.when_do_i", context):
        intent = Intent.ORDER
    earlier, context.topic = context.topic, follow_ups.topic_of(clause, context)
    if intent in (*VISUAL, Intent.DONE, Intent.NOTES) and (waits := _waits_asked_about(text, context)):
        return Response(reply=timers.read_out(context.procedure, waits))
    if intent is Intent.INSPECT and not context.can_look:
        return Response(reply=joined(sentence("knowledge.no_picture"), _what_to_check(context)))
    if intent is Intent.LOOK and not context.can_look:
        otherwise = "" if is_optional else sentence("knowledge.no_picture")
        return Response(query=Query(text, Intent.NOTES, SessionSummary.of(context), earlier.step, otherwise))
    if intent is Intent.PLAN and (early := _too_early(text, context)):
        return Response(reply=early)
    if (
        intent is Intent.NOTES
        and word_pattern("requests.should_i").match(plain(text))
        and (early := _too_early(text, context))
    ):
        return Response(query=Query(text, intent, SessionSummary.of(context), earlier.step, early))
    if intent in (Intent.NOTES, Intent.PLAN, *VISUAL, *SNAGS):
        return Response(
            query=Query(text, intent, SessionSummary.of(context), earlier.step, "" if is_optional else None)
        )
    if intent is Intent.TIME and _is_for_the_notes(text, context):
        otherwise = state_answers.answer(intent, text, context)
        return Response(query=Query(text, Intent.NOTES, SessionSummary.of(context), earlier.step, otherwise))
    context.is_instructed |= intent in (Intent.UPCOMING, Intent.CURRENT)
    return Response(reply=state_answers.answer(intent, text, context))


def to_remark(clause: Clause, context: SessionContext) -> Response:
    """A remark about the work may have been more than that, so "all right" must not let it pass for dealt with."""
    intent, text, progress = clause.route.intent, clause.text, context.progress
    if intent is Intent.THANKS:
        return Response(reply=sentence("conversation.welcome"))
    if intent is Intent.GRUMBLE:
        return Response(reply=sentence("conversation.sympathy"))
    if text.endswith("?"):
        return to_question(Clause(text, replace(clause.route, intent=Intent.NOTES)), context, is_optional=False)
    if hint := progress_reports.hinted(text, progress):
        return hint
    step, stems, has_number = progress.in_hand, telling_stems(text), count_in(text).amount is not None
    if step and step.evidence and step.evidence.value and (has_number or 0 < len(stems) == len(text.split()) <= 2):
        return Response(reply=joined(sentence("conversation.not_followed"), values.request(step.evidence)))
    is_of_the_work = has_number or any(likeness(stems, one) >= NAMED for one in context.procedure.steps)
    if is_of_the_work and not has_number:
        # The notes may know it for a symptom.
        return Response(
            query=Query(text, Intent.ASIDE, SessionSummary.of(context), None, sentence("conversation.not_followed"))
        )
    return Response(reply=sentence("conversation.not_followed" if is_of_the_work else "conversation.acknowledged"))


def to_amendment(text: str, last_act: object, context: SessionContext) -> Response | None:
    """What "no, three" or "make that five" comes to, after a count or a timer. None for anything else."""
    if isinstance(last_act, Claim):
        return progress_reports.amended(text, last_act, context.progress)
    own = [one for one in context.countdowns if one.purpose is Purpose.ASKED_FOR]
    if isinstance(last_act, SetTimer) and len(own) == 1 and (timer := amended_timer(text, last_act)):
        return Response((SetTimer(0), timer))
    return None


def to_second_thoughts(clause: Clause, acts: Sequence[Act | Reply], context: SessionContext, is_sure: bool) -> Response:
    """Reverses the `acts` of their last utterance, unless they name another command than that was."""
    last_act = acts[-1] if acts else None
    named = word_pattern("vetoes.command").search(plain(clause.text))
    reverse = Intent.UNDO if isinstance(last_act, Claim | TakeBack | GiveValue) else None
    if isinstance(last_act, Command):
        reverse = UNDONE_BY.get(last_act.intent)
    names_skip = bool(named and named[0].startswith(Intent.SKIP.name.lower()))
    if reverse is None or (names_skip and last_act != Command(Intent.SKIP)):
        return Response(reply=joined(sentence("conversation.nothing_changed"), position(context.progress)))
    times = sum(isinstance(act, Claim | TakeBack) for act in acts) if isinstance(last_act, Claim | TakeBack) else 1
    is_harmless = reverse is not Intent.UNDO or is_sure
    return Response((Command(reverse),) * times, question="" if is_harmless else sentence("commands.confirm_undo"))


def has_gone_on_too_soon(clause: Clause, acts: Sequence[Act | Reply], context: SessionContext) -> bool:
    """Whether it is "I'm not done yet" just after they said that they were."""
    is_denial = clause.route.intent is Intent.NOT_DONE
    return is_denial and list(acts[-1:]) == [Command(Intent.NEXT)] and not mentioned(clause.text, context.procedure)


def _whether_to(text: str, context: SessionContext) -> str:
    """What bears on "can I skip it?" and "should I start over?"."""
    text, topics = plain(text), word_table("requests.help_topics")
    if not word_pattern("requests.should_i").match(text):
        return ""
    step = next(iter(mentioned(text, context.procedure)), None) or due(context.progress)
    if step and re.search(topics["skip"], text):
        need = (
            sentence("progress.is_optional")
            if step.optional
            else sentence("progress.is_needed", times=times(step.count))
        )
        return sentence("progress.need_only", step=step.title, need=need)
    return state_answers.answer(Intent.ERRORS, "", context) if re.search(topics["restart"], text) else ""


def _is_only_of_a_step(text: str, opening: str, context: SessionContext) -> bool:
    """Whether it is an opening, such as "can I", and no more than a step's title."""
    match, steps = word_pattern(opening).match(plain(text)), mentioned(text, context.procedure)
    return bool(
        match and len(steps) == 1 and telling_stems(plain(text)[match.end() :]) == telling_stems(steps[0].title)
    )


def _waits_asked_about(text: str, context: SessionContext) -> list[Countdown]:
    """The timers that "is it dry yet?" is about."""
    if not word_pattern("requests.ready_yet").search(plain(text)):
        return []
    stems, waits = telling_stems(text), [one for one in context.countdowns if one.purpose is Purpose.STEP]
    return [one for one in waits if likeness(stems, context.procedure.step(one.step)) or len(stems) <= 1]


def _is_for_the_notes(text: str, context: SessionContext) -> bool:
    """Whether "how long?" asks what is written, and not what a clock shows or how long the job will take."""
    text, progress = plain(text), context.progress
    is_of_the_clock = any(word_pattern(key).search(text) for key in ("requests.time_spent", "requests.time_left"))
    is_timed = context.countdowns or (context.state.checking and context.state.checking.timer)
    is_measured = all(context.usual_s.get(step.id) for step in progress.remaining) and not context.procedure.document
    return not (
        is_of_the_clock
        or is_measured
        or (is_timed and not mentioned(text, context.procedure))
        or context.procedure.guide
    )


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
