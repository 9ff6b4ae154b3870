"""What one utterance asks for, in order. Its clauses may be several requests, or one with its reasons."""

from collections.abc import Callable
from dataclasses import replace

from procagent_agent.routing.clauses import is_question
from procagent_agent.routing.counts import count_in
from procagent_agent.routing.intents import (
    ANSWERS,
    COMMANDS,
    FOLLOW_UPS,
    LEVELS,
    LOSES_PROGRESS,
    REMARKS,
    REPORTS,
    SNAGS,
    TROUBLE,
    VISUAL,
    Clause,
    Intent,
    Route,
)
from procagent_agent.routing.router import SURE
from procagent_agent.routing.timer_requests import timer_request_in
from procagent_agent.routing.yes_no import YesOrNo, yes_or_no
from procagent_agent.wording.mentions import telling_stems
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Kind
from procagent_runtime.language import word_pattern

from .effects import Command
from .open_question import Asked

MOST_REQUESTS = 4
TELLING = 0.5  # the least probability at which a clause is a request of its own
CHANGES = (*COMMANDS, *LEVELS, *REPORTS, Intent.CALL)
ANSWERED = {YesOrNo.YES: Intent.AGREE, YesOrNo.NO: Intent.DISAGREE}


def requests_in(text: str, route: Route, asked: Asked | None, has_quantity: Callable[[str], bool]) -> list[Clause]:
    """`asked` is the question that it can answer. `has_quantity` tells a clause that gives a value or sets a timer."""
    whole = Clause(text, route)
    if (hurt := _hurt(whole)) and not (hurt.route.confirm and has_quantity(text)):
        return [hurt]
    if word_pattern("clauses.done_after_all_not").search(plain(text)) and not has_quantity(text):
        return [Clause(text, replace(route, intent=Intent.RETRACT if asked else Intent.NOT_DONE, confirm=True))]
    if has_quantity(text) and not _asks_more(whole, has_quantity):
        return [Clause(text, replace(route, intent=Intent.ASIDE))]
    # "Wait, was that wrong?" asks for no pause.
    own = [
        one
        for one in route.clauses
        if not word_pattern("clauses.interjection").fullmatch(one.text) or one.route.intent is Intent.RETRACT
    ]
    if route.intent is Intent.PAUSE and len(own) < len(route.clauses) and own and is_question(own[-1].text):
        whole = own[-1]
    clauses = _after_second_thoughts([one for one in own if _is_telling(one) or has_quantity(one.text)])
    if asked and (answer := _answer(whole, clauses, asked, has_quantity)):
        rest = [one for one in clauses if _is_further_request(one, asked)]
        return [answer, *rest][:MOST_REQUESTS]
    clauses = _without_reasons([one for one in clauses if one.route.intent not in ANSWERS], whole)
    if len(clauses) > 1 or (clauses and (has_quantity(clauses[0].text) or _outweighs(clauses[0], whole))):
        return clauses[:MOST_REQUESTS]
    return [Clause(text, replace(route, intent=Intent.ASIDE)) if whole.route.intent in ANSWERS else whole]


def _is_telling(clause: Clause) -> bool:
    return clause.route.intent not in REMARKS and clause.route.share >= TELLING


def _asks_more(whole: Clause, has_quantity: Callable[[str], bool]) -> bool:
    """Whether an utterance with a value or a timer has another request too. A report only leads up to a value."""
    is_timer = timer_request_in(whole.text) is not None
    wanted = (Intent.CALL, Intent.NOTES, *([Intent.REPORT] if is_timer else []))
    others = [one.route.intent for one in whole.route.clauses if _is_telling(one) and not has_quantity(one.text)]
    return any(intent.is_of_state or intent in wanted for intent in others)


def _hurt(whole: Clause) -> Clause | None:
    """The report of an injury or a danger, which leaves nothing else to deal with. "I'm fine" casts doubt on it."""
    found = [one.route for one in (whole, *whole.route.clauses) if one.route.intent is Intent.HURT]
    if not found:
        return None
    is_denied = any(one.route.intent is Intent.SAFE and _is_telling(one) for one in whole.route.clauses)
    share = max(route.share for route in found)
    is_unsure = (
        is_denied or all(route.confirm for route in found) or (whole.route.intent is not Intent.HURT and share < SURE)
    )
    is_unsure |= not word_pattern("vetoes.harm").search(plain(whole.text))
    return Clause(whole.text, Route(Intent.HURT, is_unsure, share, min(route.overheard for route in found)))


def _after_second_thoughts(clauses: list[Clause]) -> list[Clause]:
    """Without whatever a later "no wait" takes back. That itself is kept only if it is about an earlier utterance."""
    last = max((i for i, one in enumerate(clauses) if one.route.intent is Intent.RETRACT), default=None)
    if last is None:
        return clauses
    later, has_earlier = clauses[last + 1 :], any(one.route.intent in CHANGES for one in clauses[:last])
    if has_earlier:
        return later or [Clause(clauses[last].text, Route(Intent.ASIDE))]
    return later if any(one.route.intent in CHANGES for one in later) else clauses[last:]


def _without_reasons(clauses: list[Clause], whole: Clause) -> list[Clause]:
    """Without the statements that only lead up to a command or a question, and with at most one way of saying done."""
    intents = {one.route.intent for one in clauses}
    if Intent.SAFE in intents:
        clauses = [one for one in clauses if one.route.intent not in SNAGS]
    if snags := [one for one in clauses if one.route.intent in SNAGS]:
        # "It wobbles, what do I do?" is one question, and its work is not done.
        others = [
            one for one in clauses if one.route.intent in (*LOSES_PROGRESS, Intent.PAUSE, Intent.CALL, Intent.REMOVED)
        ]
        return others or [Clause(whole.text, snags[0].route)]
    if intents & {*LOSES_PROGRESS, Intent.PAUSE, Intent.RESUME, *LEVELS}:
        reasons = (Intent.REPORT, Intent.NOT_DONE, Intent.PLAN, Intent.CORRECT)
        clauses = [one for one in clauses if one.route.intent not in reasons]
    elif intents & set(VISUAL) and intents & {Intent.REPORT, Intent.NEXT, Intent.PLAN}:
        return [Clause(whole.text, next(one.route for one in clauses if one.route.intent in VISUAL))]
    reports = [one for one in clauses if one.route.intent in REPORTS]
    if len(reports) > 1 and not any(telling_stems(one.text) or count_in(one.text).is_given for one in reports):
        clauses = [one for one in clauses if one not in reports[:-1]]  # they say the same thing twice
    additions = [one for one in reports if word_pattern("clauses.addition").search(one.text)]
    if any(telling_stems(one.text) or count_in(one.text).is_given for one in reports if one not in additions):
        clauses = [one for one in clauses if one.route.intent not in (Intent.NEXT, Intent.CORRECT)]
    elif Intent.NEXT in intents:
        clauses = [one for one in clauses if one not in reports or telling_stems(one.text)]
    if levels := [one for one in clauses if one.route.intent in LEVELS]:
        kept = whole if whole.route.intent in LEVELS else levels[-1]
        clauses = [kept, *(one for one in clauses if one.route.intent not in LEVELS)]
    commands = {
        one.route.intent: one for one in reversed(clauses) if one.route.intent in (*COMMANDS, *TROUBLE, *FOLLOW_UPS)
    }
    return [
        one for one in clauses if commands.get(one.route.intent, one) is one and one.route.intent is not Intent.PLAN
    ]


def _outweighs(clause: Clause, whole: Clause) -> bool:
    """Whether the one telling clause is a better guide than the whole. A question needs the words around it."""
    if whole.route.intent is Intent.REPEAT and telling_stems(clause.text):
        return True
    if whole.route.intent in COMMANDS and clause.route.intent not in (*REPORTS, Intent.ASIDE, Intent.RETRACT):
        return False
    if clause.route.intent in (*CHANGES, Intent.ASIDE, Intent.RETRACT) or whole.route.intent in (*REMARKS, *ANSWERS):
        return True
    return clause.route.intent is not whole.route.intent and clause.route.share > whole.route.share


def _answer(whole: Clause, clauses: list[Clause], asked: Asked, has_quantity: Callable[[str], bool]) -> Clause | None:
    """The yes or no in an utterance, unless it goes on to say more exactly how things stand."""
    statements = [one for one in (*clauses, whole) if one.route.intent in REPORTS and _is_telling(one)]
    is_of_state = asked.kind in (Kind.ALARM, Kind.CHECK_IN)
    is_exact = any(count_in(one.text).is_given or (is_of_state and _says_which(one)) for one in statements)
    if is_exact or any(has_quantity(one.text) for one in clauses):
        return None
    first = whole.route.clauses[0].text if whole.route.clauses and whole.text.endswith("?") else whole.text
    agreed = yes_or_no(first, asked.about_a_deed)
    if agreed is YesOrNo.BOTH:
        return Clause(whole.text, Route(Intent.AGREE, confirm=True))
    intent = ANSWERED[agreed] if agreed else _implied(whole, asked)
    return Clause(first, Route(intent)) if intent else None


def _says_which(report: Clause) -> bool:
    is_earlier = word_pattern("reports.earlier").search(plain(report.text))
    return bool(telling_stems(report.text) or is_earlier) or report.route.intent is Intent.NOT_DONE


def _implied(whole: Clause, asked: Asked) -> Intent | None:
    """The answer in words other than yes and no."""
    intent = whole.route.intent
    if word_pattern("yes_no.unsure").search(plain(whole.text)) or not _is_telling(whole):
        return None
    if intent in ANSWERS:
        return intent if whole.route.share >= SURE or not telling_stems(whole.text) else None
    if asked.event is None and intent in (Intent.RETRACT, Intent.SAFE):
        return Intent.DISAGREE
    yes = Intent.REMOVED if asked.is_of_removal else Intent.REPORT
    if asked.about_a_deed and intent in REPORTS and not telling_stems(whole.text):
        return Intent.AGREE if intent is yes else Intent.DISAGREE
    return Intent.AGREE if intent is Intent.NEXT and asked.awaits_their_word else None


def _is_further_request(clause: Clause, asked: Asked) -> bool:
    """Whether a clause after a yes or no asks for more than that answer does."""
    intent = clause.route.intent
    is_restated = intent in (*ANSWERS, *REPORTS, Intent.RETRACT, Intent.SAFE, Intent.CORRECT, Intent.NEXT)
    is_restated |= intent is Intent.CALL and asked.is_of_trouble
    return not is_restated and Command(intent) not in asked.on_yes and yes_or_no(clause.text) is None
