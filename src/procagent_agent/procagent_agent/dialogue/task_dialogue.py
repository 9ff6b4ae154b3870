"""The dialogue of a task: it follows the run's events, and deals with the person's requests one after another."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace

from procagent_agent.routing.intents import (
    ANSWERS,
    COMMANDS,
    FOLLOW_UPS,
    LEVELS,
    REMARKS,
    REPORTS,
    SNAGS,
    TROUBLE,
    VISUAL,
    Clause,
    Intent,
    Route,
)
from procagent_agent.routing.timer_requests import SetTimer
from procagent_agent.routing.yes_no import YesOrNo, bare_answer
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.phrases import joined
from procagent_fsm.model.events import QUESTIONS, Event, Kind, State
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.language import sentence

from . import announcements, bench_requests, coaching, commands, follow_ups, progress_reports, responses, state_answers
from .announcer import Announcer
from .attention import Attention
from .effects import Act, Claim, Command, Effect, GiveValue, Heard, Query, Question, Reply, Response, Tone, Understand
from .open_question import Asked, OpenQuestion, Request
from .position import position, upcoming
from .recent_acts import RecentActs
from .requests import requests_in
from .session_context import Role, SessionContext, Topic
from .session_summary import SessionSummary
from .spoken_lines import SpokenLines
from .trouble import Troubles

LONGEST_UTTERANCE = 500
SHORT_WORDS = 5
AGREEING_S = 3.0  # people say "done" up to this late
OVERTAKING_S = 2.0  # a state that is older than the last by more comes from a clock that has jumped back
WHAT_NOW = (Intent.UPCOMING, Intent.CURRENT, Intent.THEN)


def _is_question(intent: Intent) -> bool:
    return intent.is_of_state or intent in (Intent.NOTES, *VISUAL, *FOLLOW_UPS)


class Dialogue:
    """The conversation about one run. Each method takes something that happened and returns the effects to apply.

    After an `Act` or a `Reply`, call `on_acted` once its events have been given; after a `Query`, `on_answered`.
    """

    def __init__(
        self,
        procedure: Procedure,
        state: State,
        usual_s: Mapping[str, float] | None = None,
        clock: Callable[[], float] = time.time,
        attention: Attention | None = None,
        troubles: Troubles | None = None,
    ) -> None:
        self.context = SessionContext(procedure, state, usual_s or {}, can_look=procedure.has_camera)
        self.query: Query | None = None
        self._clock, self._lines = clock, SpokenLines(self.context.turns)
        self._attention, self._troubles = attention or Attention(procedure), troubles or Troubles()
        self._question, self._announcer = OpenQuestion(clock), Announcer(self.context, self._lines)
        self._heard = Heard("")  # whose requests are being dealt with
        self._waiting: deque[Request] = deque()
        self._acting: Act | Reply | None = None  # sent, and not yet seen to take effect
        self._acts = RecentActs(clock)
        self._started_s: float | None = None
        self._changed_s = 0.0
        self._seen_done_s: float | None = None  # when the camera last finished a step, until they say so too
        self._answering = self._is_over = self._is_stopping_for_trouble = False

    # The run

    def start(self, warning: str, *notices: str) -> list[Effect]:
        """The opening of a run, after any notices and the task's warning."""
        tones = [*((Tone.NOTICE, notice) for notice in notices), (Tone.WARNING, warning)]
        said = [self._lines.say(tone, text) for tone, text in tones if text]
        self.context.is_instructed, self._started_s = True, self._clock()
        opening = self._lines.say(Tone.NOTICE, announcements.opening(self.context.progress), of_step=True)
        return [*said, opening, *self._announcer.entered(self.context.state)]

    def resume(self, *notices: str) -> list[Effect]:
        """The opening when the run or the agent has come back after a fault. An open question is asked again."""
        state, lines = self.context.state, self._lines
        self.context.is_instructed, self._announcer.announced_visit = True, state.visit
        effects: list[Effect] = [lines.say(Tone.NOTICE, notice) for notice in notices]
        effects.append(lines.say(Tone.NOTICE, sentence("recovery.resumed")))
        if asking := state.question:
            event = Event(asking.kind, state, asking.step, asking.number, missing=asking.missing)
            return effects + self.on_event(replace(event, question_id=state.question_id))
        offer = sentence("recovery.offer_resume") if state.paused else sentence("recovery.offer_restart")
        return [*effects, lines.say(Tone.NOTICE, joined(self._position(), offer), of_step=True)]

    def conclude(self, *notices: str) -> list[Effect]:
        """The opening when the run ended during a fault. Its last event is made up from its last state."""
        state = self.context.state
        effects: list[Effect] = [self._lines.say(Tone.NOTICE, notice) for notice in notices]
        effects += self.notify(sentence("recovery.ended_meanwhile"))
        last, missing = state.steps[-1], tuple(row.id for row in state.steps if row.done < row.required)
        stopped = not (last.done or any(row.left_out for row in state.steps))
        return effects + self.on_event(Event(Kind.ENDED, state, "" if stopped else last.id, missing=missing))

    def on_voice_back(self, spoken_id: int) -> list[Effect]:
        """Repeats the last words if a restarted speaker had got no further than `spoken_id`."""
        last = self._lines.last
        return self._repeat() if last and last[-1].say.id > spoken_id and not self.query else []

    def on_call_seen(self) -> list[Effect]:
        """Retracts "nobody has answered yet". What is said of an injury is heard to its end."""
        return [] if self._troubles.is_of_injury else self._lines.end_of(Tone.GUIDANCE)

    def notify(self, text: str) -> list[Effect]:
        return [self._lines.say(Tone.NOTICE, text)]

    def on_state(self, state: State) -> list[Effect]:
        effects = self._take_state(state)
        return (
            effects if self._question.event or self.context.state.question_id else effects + self._announcer.release()
        )

    def _take_state(self, state: State) -> list[Effect]:
        # States and events come on two topics, so either may be the older.
        known, context = self.context.state, self.context
        if state.revision < known.revision or (
            state.revision == known.revision and 0 < known.t_s - state.t_s < OVERTAKING_S
        ):
            return []
        context.state, effects = state, []
        if state.marks != known.marks:
            context.is_instructed, context.topic, self._changed_s = False, Topic(), self._clock()
            if not self._acting:
                self._acts.forget()
            effects += self._lines.new_step()
            if self._question.is_own and not self._question.is_of_injury:
                effects += self._lines.end_of(Tone.QUESTION)
                self._question.lapse(state.question_id)  # "this step" is no longer the one that they meant
        event = self._question.event
        if event and state.question_id != event.question_id and state.t_s > event.state.t_s:
            effects += self._settle()
        return effects

    def on_event(self, event: Event) -> list[Effect]:
        effects = self._take_state(event.state)
        self._is_over |= event.kind is Kind.ENDED
        if event.kind is Kind.STEP_DONE:
            step = self.context.procedure.step(event.step)
            self._seen_done_s = self._clock() if step.is_watched and not (self._acting or step.minor) else None
        if event.kind in QUESTIONS and self._question.is_of_injury:
            self._question.postpone(announcements.question(self.context.progress, event), event)
            return effects
        if event.kind in QUESTIONS:
            return effects + self._settle() + self._pass_on(event)
        if self._question.event and not event.state.question_id:
            effects += self._settle()
        if event.kind in (Kind.PUT_RIGHT, Kind.VALUE_TAKEN, Kind.RESTARTED, Kind.UNDONE):
            effects += self._lines.end_of(Tone.GUIDANCE)
        if event.kind is Kind.PAUSED and self._is_stopping_for_trouble:
            return [*effects, self._lines.say(Tone.NOTICE, sentence("trouble.paused"), continues=True)]
        if self._question.event and event.kind in (Kind.STEP_ENTERED, Kind.STEP_AHEAD):
            self._announcer.hold(event)
            return effects
        return effects + self._remark(event)

    def _pass_on(self, question: Event) -> list[Effect]:
        """Asks the task model's question. It matters more than the rest of what they asked for."""
        if not (self._acting or coaching.is_said(question, self._announcer.level)):
            return []
        self._waiting.clear()
        self.context.topic = Topic(self.context.procedure.step(question.step) if question.step else None)
        return self._ask(announcements.question(self.context.progress, question), question)

    def _remark(self, event: Event) -> list[Effect]:
        if self._waiting and not isinstance(self._waiting[0], Clause):
            return []  # of several acts in a row, only the last is spoken of
        return self._announcer.remark(event, self._acting is not None, bool(self._waiting))

    # The person

    def on_utterance(self, heard: Heard) -> list[Effect]:
        """Takes a bare yes or no at once, and asks for anything else to be routed."""
        if not (text := " ".join(heard.text.split())):
            return []
        if len(text) > LONGEST_UTTERANCE:
            return [] if heard.spoken else self.notify(sentence("conversation.too_long", count=LONGEST_UTTERANCE))
        self._question.keep_time(self.context.state.question_id)
        self._changed_s = 0.0 if self._changed_s > self._clock() else self._changed_s  # the clock was set back
        heard = self._attention.addressed(replace(heard, text=text))
        asked = self._question.awaiting(heard)
        if not heard.text:
            return [*self.take_turn(), *self.notify(sentence("conversation.listening"))]
        if heard.spoken and not asked and self._attention.may_hush(heard):
            self.query = self.query if self.query and self.query.intent is Intent.FIRST_AID else None
            return self._lines.hush()
        agreed = bare_answer(
            heard.text, bool(asked and asked.about_a_deed), bool(asked and asked.kind is Kind.ACKNOWLEDGE)
        )
        if agreed and asked:
            if heard.indistinct and not (asked.is_of_injury and agreed is YesOrNo.YES):
                return self._press()
            if not self._attention.takes_answer(heard, asked):
                return []
            self.context.turns.append((Role.PERSON, heard.text))
            self._acts.begin_turn()
            return self._on_reply(asked, agreed is YesOrNo.YES) + self._go_on()
        if agreed and len(heard.text.split()) == 1 and not self._quantity_in(heard.text, heard):
            return [] if heard.may_be_overheard else self.notify(sentence("questions.none_open"))
        return [Understand(heard, SessionSummary.of(self.context).situation)]

    def on_route(self, heard: Heard, route: Route) -> list[Effect]:
        """Acts on an utterance once it has been routed, unless it is not meant for the agent."""
        route = progress_reports.in_context(heard.text, route, self.context.progress)
        asked, whole = self._question.awaiting(heard), Clause(heard.text, route)
        if amendment := self._amendment_in(heard, asked):
            effects, self._acting = self.take_turn(), None
            self.context.turns.append((Role.PERSON, heard.text))
            return effects + self._carry_out(amendment) + self._go_on()
        requests = progress_reports.without_stale_report(self._requests_in(heard, route, asked), self.context.progress)
        first = requests[0].route
        if first.intent is Intent.HURT and asked and asked.is_of_injury:
            return self._on_reply(asked, yes=True) + self._go_on()
        if heard.indistinct and first.intent is not Intent.HURT:
            return self._press() if asked else []
        if not self._is_for_it(heard, whole, requests, asked):
            return []
        self.context.turns.append((Role.PERSON, heard.text))
        self.context.elapsed_s = None if self._started_s is None else self._clock() - self._started_s
        is_unclear = first.intent in (Intent.ASIDE, Intent.NEXT) and len(heard.text.split()) <= SHORT_WORDS
        if asked and is_unclear and not self._quantity_in(heard.text, heard) and (pressing := self._press()):
            return pressing
        is_catching_up = self._is_catching_up
        if is_catching_up and all(_is_question(one.route.intent) for one in requests):
            self._waiting.extend(requests)
            return []
        keeps_turn = first.intent in (Intent.REPEAT, *(ANSWERS if asked else ()))
        effects = [] if keeps_turn else self.take_turn()
        if is_catching_up and first.intent is not Intent.HURT:
            effects += self.notify(sentence("reports.rest_not_counted"))
        self._heard, self._waiting, self._acting = heard, deque(requests), None
        self._acts.begin_turn()
        return effects + self._go_on()

    def on_acted(self, refusal: str = "") -> list[Effect]:
        """Goes on to their next request. After a refusal, only questions are still worth answering."""
        is_quiet, self._acting, self._is_stopping_for_trouble = self._is_stopping_for_trouble, None, False
        if not refusal:
            return self._go_on()
        self._acts.forget()
        if is_quiet:
            said = "" if self.context.state.paused or self._is_over else sentence("trouble.not_paused")
        else:
            asked = (one for one in self._waiting if isinstance(one, Clause) and one.route.intent is Intent.NOTES)
            said = joined(refusal, sentence("reports.rest_not_counted") if self._is_catching_up else "")
            self._waiting = deque(asked)
        return (self.notify(said) if said else []) + self._go_on()

    def take_turn(self) -> list[Effect]:
        """Ends whatever the agent was saying or working on, because the person has spoken to it."""
        self.query = None
        self._waiting.clear()
        self._question.lapse(self.context.state.question_id)
        return self._lines.new_turn()

    @property
    def _is_catching_up(self) -> bool:
        """Whether steps that they reported in one breath are still to be counted."""
        return any(isinstance(one, Claim) for one in self._waiting)

    def _amendment_in(self, heard: Heard, asked: Asked | None) -> Response | None:
        amendable = asked.on_yes[:1] if asked else self._acts.now[-1:] if self._acts.are_fresh() else ()
        return (
            responses.to_amendment(heard.text, amendable[0], self.context)
            if amendable and not heard.indistinct
            else None
        )

    def _requests_in(self, heard: Heard, route: Route, asked: Asked | None) -> list[Clause]:
        return requests_in(heard.text, route, asked, lambda text: self._quantity_in(text, heard) is not None)

    def _is_for_it(self, heard: Heard, whole: Clause, requests: list[Clause], asked: Asked | None) -> bool:
        if asked and requests[0].route.intent in ANSWERS:
            return self._attention.takes_answer(heard, asked, whole)
        quantity = self._quantity_in(requests[0].text, heard)
        return self._attention.takes(heard, whole, requests, bool(quantity and quantity.question))

    def _quantity_in(self, text: str, heard: Heard) -> Response | None:
        return bench_requests.response_to(text, heard.spoken, self.context.progress)

    def _go_on(self) -> list[Effect]:
        """Deals with the waiting requests, as far as the first that must itself be waited for."""
        effects: list[Effect] = []
        while self._waiting and not (self._acting or self.query):
            request = self._waiting.popleft()
            if isinstance(request, Clause):
                effects += self._respond(self._heard, request)
            else:
                self._acting = request
                if not self._is_stopping_for_trouble:
                    self._acts.add(request)
                effects.append(request)
        return effects

    def _respond(self, heard: Heard, request: Clause) -> list[Effect]:
        request = follow_ups.completed(request, self.context.topic)
        intent, asked = request.route.intent, self._question.awaiting(heard)
        if intent in ANSWERS and asked and request.route.confirm:
            self._waiting.clear()
            return self._press(always=True)
        if intent in ANSWERS and asked:
            return self._on_reply(asked, intent is Intent.AGREE)
        is_of_the_call = self._troubles.has_calls and not (self._acts.before or self.context.state.paused)
        if intent is Intent.RETRACT and is_of_the_call:
            return self._on_trouble(heard, Clause(request.text, Route(Intent.SAFE, confirm=True)))
        if intent in TROUBLE:
            return self._on_trouble(heard, request)
        if intent is Intent.REPEAT:
            return self._repeat()
        noted = [Question(request.text, intent, self.context.state.in_hand)] if _is_question(intent) else []
        return [*noted, *self._carry_out(self._response_to(heard, request))]

    def _response_to(self, heard: Heard, request: Clause) -> Response:
        context, intent = self.context, request.route.intent
        if quantity := self._quantity_in(request.text, heard):
            return quantity
        if intent is Intent.RETRACT or responses.has_gone_on_too_soon(request, self._acts.before, context):
            return responses.to_second_thoughts(request, self._acts.before, context, self._acts.are_fresh(heard))
        if intent in REPORTS:
            return progress_reports.response_to(request, context.progress, self._question.event, heard.spoken)
        if intent is Intent.NEXT and self._acts.now:
            return Response()
        if intent in (Intent.NEXT, Intent.RESUME) and context.state.paused and self._troubles.is_urgent:
            return Response((Command(Intent.RESUME),), question=sentence("trouble.resume_anyway"))
        if intent in COMMANDS:
            is_certain = self._attention.is_certain(heard, request)
            is_outdated = heard.began_s < self._changed_s or (intent is Intent.NEXT and self._agrees_with_camera(heard))
            return commands.response_to(request, heard, context, is_outdated, is_certain)
        if intent in LEVELS and request.route.confirm:
            return Response(reply=sentence("coaching.how_to_change"))
        if intent in LEVELS:
            level = self._announcer.level = coaching.LEVEL_OF[intent]
            now = state_answers.instruction(context.progress) if intent is Intent.COACH else ""
            context.is_instructed |= bool(now)
            return Response(reply=joined(coaching.confirmation(level), now))
        if intent in (*REMARKS, *ANSWERS):
            return responses.to_remark(request, context)
        has_just_been_told = context.is_instructed and any(not isinstance(act, SetTimer) for act in self._acts.now)
        has_just_been_told |= (
            self._has_replied and upcoming(context.progress) in context.turns[-1][1] and intent is not Intent.THEN
        )
        if intent in WHAT_NOW and has_just_been_told and not mentioned(request.text, context.procedure):
            return Response()
        return responses.to_question(request, context, self._attention.is_doubtful(heard, request))

    def _agrees_with_camera(self, heard: Heard) -> bool:
        """Whether their "done" is about the step that the camera has only just finished, and not about the next."""
        seen_s, self._seen_done_s = self._seen_done_s, None
        return seen_s is not None and heard.began_s - seen_s < AGREEING_S

    def _carry_out(self, response: Response) -> list[Effect]:
        if response.question:
            on_yes, self._waiting = (*response.acts, *self._waiting), deque()
            return self._ask(response.question, on_yes=on_yes)
        self._waiting.extendleft(reversed(response.acts))
        if response.query:
            self.query, self._answering = response.query, False
            return [response.query]
        is_said = self._has_replied and response.reply in self.context.turns[-1][1]
        if not response.reply or is_said or (response.is_minor and self._waiting):
            return []
        return [self._lines.say(Tone.ANSWER, response.reply, True, self._has_replied)]

    @property
    def _has_replied(self) -> bool:
        """Whether the agent has spoken since the person did, so that "say again" repeats both parts."""
        return bool(self.context.turns) and self.context.turns[-1][0] is Role.ASSISTANT

    def _on_trouble(self, heard: Heard, request: Clause) -> list[Effect]:
        intent, state = request.route.intent, self.context.state
        doubted = replace(request, route=replace(request.route, confirm=request.route.confirm or heard.indistinct))
        if question := self._troubles.question_before(doubted):
            self._heard = replace(heard, indistinct=False)
            rest, self._waiting = self._waiting, deque()
            return self._ask(question, on_yes=(Clause(request.text, Route(intent)), *rest))
        calls, text = self._troubles.respond(intent, request.text, state.in_hand)
        if intent is Intent.SAFE and not calls and self._has_replied:
            return []
        if intent is Intent.SAFE and state.paused and not (self._is_over or self._waiting or self._troubles.is_urgent):
            text = joined(text, sentence("trouble.still_paused"))
        effects: list[Effect] = [*calls, self._lines.say(Tone.GUIDANCE if calls else Tone.ANSWER, text)]
        if intent is Intent.HURT:
            self._is_stopping_for_trouble = not (state.paused or self._is_over)
            self._waiting = deque([Command(Intent.PAUSE)] if self._is_stopping_for_trouble else [])
            self._waiting.append(Clause(request.text, Route(Intent.FIRST_AID)))
        return effects

    # Questions to the person

    def _ask(self, text: str, event: Event | None = None, on_yes: tuple[Request, ...] = ()) -> list[Effect]:
        self._question.ask(text, event, on_yes)
        return [self._lines.say(Tone.QUESTION, text)]

    def _settle(self) -> list[Effect]:
        self._question.settle()
        return self._lines.end_of(Tone.QUESTION)

    def _press(self, always: bool = False) -> list[Effect]:
        may_press = self._question.may_press() or always
        return [self._lines.say(Tone.QUESTION, sentence("questions.yes_or_no"))] if may_press else []

    def _on_reply(self, asked: Asked, yes: bool) -> list[Effect]:
        effects, self._acting, self.query = self._lines.end_of(Tone.QUESTION), None, None
        if asked.event:
            self._question.settle()
            self._waiting.appendleft(Reply(asked.event.question_id, yes))
            return effects
        self._question.lapse(self.context.state.question_id)
        if yes:
            self._waiting.extendleft(reversed(asked.on_yes))
            return effects
        if earlier := self._question.asked:
            return effects + self._ask(earlier.text, earlier.event)
        is_value = isinstance(asked.on_yes[0], GiveValue)
        return effects + self.notify(sentence("values.say_again" if is_value else "questions.declined"))

    def _repeat(self) -> list[Effect]:
        last, lines = self._lines.last, self._lines
        effects = lines.new_turn()
        self.query = None
        if asked := self._question.asked:
            return [*effects, lines.say(Tone.QUESTION, asked.text)]
        text = " ".join(line.say.text for line in last) or self._position()
        return [*effects, lines.say(Tone.ANSWER, text, not last or any(line.of_step for line in last))]

    def _position(self) -> str:
        return position(self.context.progress)

    # Answers from a model

    def on_delay(self, query: Query) -> list[Effect]:
        """Asks the person to hold on, since the answer is slow to begin."""
        if query is not self.query or self._answering or query.is_optional:
            return []
        text = sentence("conversation.hold_on_to_look") if query.intent in VISUAL else sentence("conversation.hold_on")
        return [self._lines.say(Tone.HOLD, text)]

    def on_sentence(self, query: Query, text: str, of_step: bool, source: str = "") -> list[Effect]:
        """Says one sentence of a model's answer, unless the question or its step is out of date."""
        if query is not self.query:
            return []
        continues, self._answering = self._answering, True
        effects = self._lines.end_of(Tone.HOLD)
        if source and self._has_replied and text in self.context.turns[-1][1]:
            return effects  # one passage has answered two of their questions
        if of_step and query.summary.progress.state.marks != self.context.state.marks:
            self.query = None
            if continues:
                return effects
            text, source = sentence("conversation.moved_on", position=self._position()), ""
        return [*effects, replace(self._lines.say(Tone.ANSWER, text, of_step, self._has_replied), source=source)]

    def on_answered(self, query: Query) -> list[Effect]:
        """Ends a query, and goes on to their next request. For a snag that it knows nothing of, it offers a call."""
        if query is not self.query:
            return []
        self.query = None
        if query.intent in SNAGS and not (self._answering or query.is_optional):
            offer = self._ask(sentence("trouble.no_advice"), on_yes=(Clause(query.text, Route(Intent.CALL)),))
            return self._lines.end_of(Tone.HOLD) + offer
        return self._go_on()
