"""What a report of progress comes to: "the shelf is on", "I've only done two", "I took it off again".

The router says which kind of report it is. This finds its step and its count, and the task model checks the result.
"""

from dataclasses import dataclass, replace

from procagent_agent.routing.counts import Count, count_in
from procagent_agent.routing.intents import ANSWERS, REMARKS, VISUAL, Clause, Intent, Route
from procagent_agent.wording.mentions import DESCRIBED, HINTED, NAMED, likeness, numbered_step, telling_stems, words_of
from procagent_agent.wording.phrases import any_of, joined, major, numbered
from procagent_agent.wording.words import is_negated, number, plain, stem, words_in
from procagent_fsm.model.events import Event, Kind
from procagent_fsm.model.procedure import Step
from procagent_fsm.text.removals import is_removal
from procagent_runtime.language import sentence, word_pattern

from .effects import Claim, Command, Reply, Response, TakeBack
from .position import position
from .task_progress import TaskProgress

CONCEIVABLE_REPORT, LIKELY_REPORT = 0.08, 0.35  # for words that name the step that is due


@dataclass(frozen=True)
class Subject:
    """The steps that a report may be about, equally well by its words."""

    steps: tuple[Step, ...]
    is_sure: bool

    @classmethod
    def of(cls, text: str, progress: TaskProgress) -> "Subject":
        """With no word that could name a step, as in "I did two", there are no steps, and that is sure."""
        procedure, stems = progress.procedure, telling_stems(text)
        if step := numbered_step(text, procedure):
            return cls((step,), True)
        scores = {step: likeness(stems, step) for step in procedure.steps if not step.is_removal}
        due = (progress.in_hand, *progress.next_steps)
        scores = {step: score + HINTED * (0 < score < DESCRIBED and step in due) for step, score in scores.items()}
        best = max(scores.values())
        steps = major([step for step, score in scores.items() if score and score > best - DESCRIBED / 2])
        # "The wheel is off" and "the wheel is on" name the same part, in two steps.
        is_off = bool(word_pattern("reports.off").search(text))
        steps = [step for step in steps if is_removal(step.title) == is_off] or steps
        return cls(tuple(steps), not stems or best >= 2 * DESCRIBED or (best == DESCRIBED and len(stems) == 1))


def response_to(clause: Clause, progress: TaskProgress, asked: Event | None, is_spoken: bool) -> Response:
    """`asked` is the task model's open question, if any."""
    text, intent = plain(clause.text), clause.route.intent
    subject, alarm = Subject.of(text, progress), asked if asked and asked.kind is Kind.ALARM else None
    is_sure = subject.is_sure and not clause.route.confirm
    if intent is Intent.REMOVED and _denies_removal(text):
        intent = Intent.NOT_DONE
    if intent is Intent.REMOVED and not _is_the_work_itself(text, subject, progress):
        return _removed(text, subject, progress, is_sure and not (is_spoken and not subject.steps), is_spoken)
    if intent is Intent.NOT_DONE:
        return _not_done(text, subject, progress, alarm)
    if alarm and not subject.steps and is_sure:
        return _in_reply_to_alarm(text, progress, alarm)
    return _done(text, subject, progress, is_sure)


def amended(text: str, claim: Claim, progress: TaskProgress) -> Response | None:
    """What "no, three" comes to, after a count was asked about or taken."""
    count, step = count_in(text), progress.procedure.step(claim.step)
    if count.amount is None or step.most == 1 or not word_pattern("reports.amendment").fullmatch(plain(text)):
        return None
    return Response((Claim(step.id, count.amount),))


def in_context(text: str, route: Route, progress: TaskProgress) -> Route:
    """The route, given where they are. The router knows no task, and cannot tell that "pistons are back" is a step."""
    route = replace(route, clauses=tuple(Clause(c.text, in_context(c.text, c.route, progress)) for c in route.clauses))
    is_vague = route.intent in (*REMARKS, *ANSWERS, *VISUAL, Intent.RESUME, Intent.SAFE, Intent.NOTES, Intent.REPORT)
    due = [progress.in_hand] if progress.in_hand else major(progress.next_steps)
    names_it = any(likeness(telling_stems(text), step) >= NAMED for step in due)
    if route.clauses or not (is_vague and names_it) or route.as_report < CONCEIVABLE_REPORT or is_negated(text):
        return route
    return replace(
        route, intent=Intent.REPORT, confirm=route.as_report < LIKELY_REPORT, share=max(route.as_report, 0.5)
    )


def without_stale_report(requests: list[Clause], progress: TaskProgress) -> list[Clause]:
    """Whoever asks how much oil has not finished the step with the oil, so their "done" is about the one before."""
    step, onward = progress.in_hand, progress.next_steps
    if step is None or requests[0].route.intent not in (Intent.NEXT, Intent.REPORT):
        return requests
    for question in (one for one in requests[1:] if one.route.intent is Intent.NOTES):
        stems = telling_stems(question.text)
        if likeness(stems, step) > max((likeness(stems, other) for other in onward), default=0):
            return requests[1:]
    return requests


def hinted(text: str, progress: TaskProgress) -> Response | None:
    """The question for a remark that may be a report, since it has words of the step that they are at."""
    step = progress.in_hand or next(iter(major(progress.next_steps)), None)
    if step is None or step.needs_proof or is_negated(text) or not likeness(telling_stems(text), step):
        return None
    return _done(plain(text), Subject((step,), False), progress, False)


def _denies_removal(text: str) -> bool:
    """Whether it is like "I never took the cover off", which the classifier hardly tells from taking it off."""
    removal = word_pattern("reports.not_taken_off").search(text)
    return bool(removal and word_pattern("reports.denial_before").search(text[: removal.start()]))


def _is_the_work_itself(text: str, subject: Subject, progress: TaskProgress) -> bool:
    """Whether "I removed the cover" tells of the step "remove the cover"."""
    verbs = {stem(word) for word in words_in(text)}
    titles = [step.title for step in subject.steps if step in progress.remaining or len(subject.steps) == 1]
    is_own = any(is_removal(title) or stem(words_in(title)[0]) in verbs for title in titles if words_in(title))
    return is_own and not word_pattern("reports.anew").search(text)


def _in_reply_to_alarm(text: str, progress: TaskProgress, alarm: Event) -> Response:
    """A report that names no step is about those that the alarm found lacking."""
    lacking, count = major([progress.procedure.step(name) for name in alarm.missing]), count_in(text)
    if count.is_given and len(lacking) == 1:
        return _done(text, Subject((lacking[0],), True), progress, True)
    if count.is_all or word_pattern("reports.earlier").search(text):
        # A bare no could as well mean that the camera mistook the later step.
        claims = tuple(Claim(step.id, step.count) for step in lacking if not step.needs_proof)
        return Response(claims or (Reply(alarm.question_id, False),))
    return Response(reply=sentence("questions.yes_or_no"))


def _done(text: str, subject: Subject, progress: TaskProgress, is_sure: bool) -> Response:
    count = count_in(text)
    if claims := _all_as_far_as(text, subject, progress):
        return Response(claims)
    if (step := _likeliest_done(subject, progress, count)) is None:
        return Response(reply=position(progress))
    if subject.steps and not subject.is_sure and progress.count(step) >= step.most and step != progress.in_hand:
        return _done(text, Subject((), False), progress, False)  # a stray word of a step that is long done
    row = progress.state.of(step.id)
    if step.most == 1 and not row.done and _is_part_of_it(count, step, text):
        return Response(reply=sentence("reports.tell_me_when_done", step=step.title))
    total = 1 if step.most == 1 else count.total(row.done, step.count)
    if total is None and _is_plural(text, step):
        total = step.count
    is_checked = progress.state.checking is not None and progress.state.checking.step == step.id
    if total is None or (total <= row.done and not subject.steps and not count.is_given):
        # One repetition, which the camera may have counted already.
        total, is_sure = row.done + 1, is_sure and step == progress.in_hand
    if (
        progress.lacking(step)
        and step != progress.in_hand
        and (len(subject.steps) > 1 or not word_pattern("reports.deed").search(text))
    ):
        is_sure = is_sure and all(other.minor or other == step for other in progress.lacking(step) or ())
    if count.is_more:
        total = min(total, step.most)
    if not (subject.steps or count.is_given or step == progress.in_hand) or _has_another_verb(text, step):
        is_sure = False
    if total == row.done == row.begun:
        return Response(reply=joined(sentence("reports.counted_already"), position(progress)), is_minor=True)
    is_in_hand = total == row.done + 1 and (is_checked or step == progress.in_hand)
    act = Command(Intent.NEXT) if is_in_hand and not progress.state.paused else Claim(step.id, total)
    return Response((act,), question="" if is_sure else sentence("reports.is_done", step=numbered(step, total)))


def _all_as_far_as(text: str, subject: Subject, progress: TaskProgress) -> tuple[Claim, ...]:
    """The claims in "I've done the first three steps" or "everything up to the cover"."""
    steps = [step for step in progress.procedure.steps if not step.is_removal]
    if not (match := word_pattern("reports.through").search(text)):
        return ()
    place = number(match[1] or match[2] or "") or (steps.index(subject.steps[0]) if subject.steps else 0)
    lacking = [step for step in steps[:place] if step in progress.remaining and not step.minor]
    return tuple(Claim(step.id, step.count) for step in lacking)


def _likeliest_done(subject: Subject, progress: TaskProgress, count: Count) -> Step | None:
    """The first step of those named that is still to do. With none named, the one that they are at."""
    if subject.steps:
        open_steps = (step for step in (*progress.remaining, *progress.next_steps) if step in subject.steps)
        return next(open_steps, subject.steps[-1])
    near = [step for step in (progress.in_hand, *major(progress.remaining)[:1], progress.last_begun) if step]
    repeated = [step for step in near if step.most > 1 and not step.minor]
    steps = repeated if count.is_given and repeated else near
    return steps[0] if steps else None


def _is_part_of_it(count: Count, step: Step, text: str) -> bool:
    """Whether they have done only some of the things in a step such as "fit the four bolts"."""
    if count.is_all:
        return False
    written = {number(word) for word in words_in(f"{step.title} {step.knowledge.how}")}
    return (
        count.is_half
        or count.is_ordinal
        or count.is_to_go
        or (count.amount is not None and count.amount not in written)
    )


def _is_plural(text: str, step: Step) -> bool:
    """Whether it speaks of "the legs", and so of them all. A step that is done in rounds has no all."""
    plurals = (word for word in words_in(text) if word_pattern("reports.plural").fullmatch(word))
    return not step.recurring and any(words_of(step).get(stem(word)) == NAMED for word in plurals)


def _has_another_verb(text: str, step: Step) -> bool:
    """Whether they did something else to the step's part, as in "I dropped the table"."""
    deed = word_pattern("reports.deed").search(text)
    return bool(deed and telling_stems(deed[1]) - set(words_of(step)) and likeness(telling_stems(text), step) <= NAMED)


def _not_done(text: str, subject: Subject, progress: TaskProgress, alarm: Event | None) -> Response:
    count, state, named = count_in(text), progress.state, subject.steps if subject.is_sure else ()
    lacking = [progress.procedure.step(name) for name in alarm.missing] if alarm else []
    if alarm and lacking and (not named or set(named) & set(lacking)):
        return Response((Reply(alarm.question_id, True),))
    begun = [step for step in named or filter(None, [progress.last_begun]) if state.of(step.id).begun]
    is_at_it = (
        progress.state.checking
        and progress.in_hand
        and progress.in_hand.most == 1
        and (not named or progress.in_hand in named)
    )
    if not begun or is_at_it or (progress.in_hand and not named and not count.is_given):
        return Response(reply=joined(sentence("conversation.acknowledged"), position(progress)))
    step = begun[-1]
    is_still_on = word_pattern("reports.not_taken_off").search(text) and not is_removal(step.title)
    if is_still_on or (not named and telling_stems(text) and not likeness(telling_stems(text), step)):
        return Response(reply=joined(sentence("conversation.acknowledged"), position(progress)))
    if step.most == 1 or count.amount == 0:
        total = 0
    elif count.is_ordinal and count.amount:
        total = count.amount - 1
    else:
        total = max(0, step.count - (count.amount or 1))
    if total >= state.of(step.id).begun:
        return Response(reply=joined(sentence("conversation.acknowledged"), position(progress)))
    is_sure = bool(named) and (step.most == 1 or count.is_given)
    question = "" if is_sure else sentence("reports.is_not_done", step=numbered(step, total + 1))
    return Response((Claim(step.id, total),), question=question)


def _removed(text: str, subject: Subject, progress: TaskProgress, is_sure: bool, is_spoken: bool) -> Response:
    state, count = progress.state, count_in(text)
    named = subject.steps or tuple(filter(None, [progress.last_begun]))
    if not word_pattern("clauses.redo").search(text):
        # "I took the wheel out again" undoes "refit the wheel", and not "take the wheel out".
        stems, steps = telling_stems(text), progress.procedure.steps
        fittings = [
            one
            for one in steps
            if likeness(stems, one) >= NAMED and state.of(one.id).begun and not is_removal(one.title)
        ]
        named = tuple(one for one in named if not is_removal(one.title)) or tuple(fittings) or named
    begun = [step for step in named if state.of(step.id).begun] or list(named[:1])
    if not begun:
        return Response(reply=joined(sentence("progress.none_done"), position(progress)))
    fitted = [step for step in begun if word_pattern("removals.fitting").fullmatch(step.title.split()[0].lower())]
    if len(choices := fitted or begun) > 1 and choices[-1] != progress.last_begun:
        return Response(reply=sentence("rework.which", steps=any_of([step.title for step in choices])))
    step = choices[-1]
    times = 1 if step.most == 1 or count.is_ordinal else count.amount or 1
    if count.is_all and not word_pattern("requests.last_step").search(text):
        times = max(1, state.of(step.id).begun)
    # A measurement cannot be had back by saying so.
    is_sure = is_sure and not (is_spoken and step.needs_proof)
    return Response(
        (TakeBack(step.id, times),), question="" if is_sure else sentence("rework.confirm", step=step.title)
    )
