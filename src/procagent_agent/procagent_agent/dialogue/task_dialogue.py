"""The dialogue of a task: when the agent speaks, and what an utterance means at that moment."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from transitions import Machine

from procagent_agent.routing.claims import Claim, claim_in
from procagent_agent.routing.intents import COMMANDS, VISUAL, Intent, Route
from procagent_agent.routing.yes_no import YesOrNo, is_acknowledgement, yes_or_no
from procagent_agent.wording.phrases import joined
from procagent_fsm.model.events import QUESTIONS, Event, Kind, State
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.language import sentence

from . import announcements, confirmations, state_answers, timers
from .bench_requests import Request, request_in
from .command_help import help_on
from .effects import Act, Command, Effect, GiveValue, Heard, Query, Reply, Tone, Understand
from .position import position
from .session_context import Role, SessionContext
from .session_summary import SessionSummary
from .spoken_lines import SpokenLines
from .task_progress import TaskProgress

LONGEST_UTTERANCE = 500
SHORT_WORDS = 5
CONFIRM_WAIT_S = 30.0
OVERTAKING_S = 2.0  # a state that is older than the last by more comes from a clock that has jumped back
MODES = [["ask", "*", "asking"], ["confirm", "*", "confirming"], ["settle", "*", "watching"]]
TONES = {Kind.MISTAKE: Tone.GUIDANCE, Kind.VALUE_REJECTED: Tone.GUIDANCE, Kind.ENDED: Tone.SUMMARY}
# Remarks that a change of step does not outdate.
LASTING = {Kind.MISTAKE, Kind.DISMISSED, Kind.PAUSED, Kind.ENDED, Kind.UNFAMILIAR, Kind.STEP_DONE, Kind.STEP_AHEAD}
LASTING |= {Kind.TAKEN_BACK, Kind.VALUE_TAKEN, Kind.VALUE_REJECTED, Kind.RETRY, Kind.OUT_OF_TRIES, *timers.KINDS}
ABOUT_DEEDS = (Kind.REVIEW, Kind.CONFIRM, Kind.REWORK)


@dataclass(frozen=True)
class Asked:
    """The open question: the task model's, or the agent's own about something that it would do on a yes."""

    text: str
    at_s: float
    event: Event | None = None
    on_yes: Act | None = None

    @property
    def about_a_deed(self) -> bool:
        """Whether it asks if they did something, so that "I did" means yes. To an alarm, that could mean either."""
        return isinstance(self.on_yes, Claim) or (self.event is not None and self.event.kind in ABOUT_DEEDS)

    @property
    def is_warning(self) -> bool:
        return self.event is not None and self.event.kind is Kind.ACKNOWLEDGE

    @property
    def awaits_their_word(self) -> bool:
        """Whether it asks if the step that is due has been done, so that "next" means yes."""
        return isinstance(self.on_yes, Claim) or (self.event is not None and self.event.kind is Kind.CONFIRM)


class Dialogue:
    """The conversation about one run. Each method takes something that happened and returns the effects to apply.

    It is in one of three modes: watching, asking the task model's question, or confirming something of its own.
    """

    def __init__(
        self,
        procedure: Procedure,
        state: State,
        usual_s: Mapping[str, float] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.context = SessionContext(procedure, state, usual_s or {})
        self.query: Query | None = None
        self._clock, self._lines = clock, SpokenLines(self.context.turns)
        self._asked = Asked("", 0.0)
        self._interrupted: Asked | None = None  # the task model's last question
        self._changed_s = 0.0
        self._announced_visit = 0
        self._answering = self._instructed = self._asked_yes_or_no = False
        self._mode: Any = Machine(states=["watching", "asking", "confirming"], initial="watching", transitions=MODES)

    def start(self, warning: str, *notices: str) -> list[Effect]:
        """The opening of a run, after any notices and the task's warning."""
        tones = [*((Tone.NOTICE, notice) for notice in notices), (Tone.WARNING, warning)]
        said = [self._lines.say(tone, text) for tone, text in tones if text]
        self._instructed = True
        opening = self._lines.say(Tone.NOTICE, announcements.opening(self.context.progress), of_step=True)
        return [*said, opening, *self._entered(self.context.state)]

    def resume(self, *notices: str) -> list[Effect]:
        """The opening when the run or the agent has come back after a fault. An open question is asked again."""
        state, lines = self.context.state, self._lines
        self._instructed, self._announced_visit = True, state.visit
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

    def notify(self, text: str) -> list[Effect]:
        return [self._lines.say(Tone.NOTICE, text)]

    def on_state(self, state: State) -> list[Effect]:
        # States and events come on two topics, so either may be the older.
        known, event = self.context.state, self._asked.event
        if state.revision < known.revision or (
            state.revision == known.revision and 0 < known.t_s - state.t_s < OVERTAKING_S
        ):
            return []
        self.context.state, effects = state, []
        if state.marks != known.marks:
            self._instructed, self._changed_s = False, self._clock()
            effects += self._lines.new_step()
            if self._mode.is_confirming():
                effects += self._lines.end_of(Tone.QUESTION)
                self._lapse()  # "this step" is no longer the one that they meant
        if self._mode.is_asking() and event and state.question_id != event.question_id and state.t_s > event.state.t_s:
            effects += self._settle()
        return effects

    def on_event(self, event: Event) -> list[Effect]:
        effects = self.on_state(event.state)
        if event.kind in QUESTIONS:
            effects += self._settle()
            return effects + self._ask(
                Asked(announcements.question(self.context.progress, event), self._clock(), event)
            )
        if self._mode.is_asking() and not event.state.question_id:
            effects += self._settle()
        if event.kind in (Kind.PUT_RIGHT, Kind.RESTARTED, Kind.UNDONE):
            effects += self._lines.end_of(Tone.GUIDANCE)
        return effects + self._remark(event)

    def on_utterance(self, heard: Heard) -> list[Effect]:
        """Reads claims and answers by rule, and asks for anything else to be routed."""
        text = " ".join(heard.text.split())
        self._allow_for_the_clock()
        if self._mode.is_confirming() and self._clock() - self._asked.at_s > CONFIRM_WAIT_S:
            self._lapse()
        awaited = self._awaits(heard)
        if not text:
            return []
        if heard.indistinct:
            return self._ask_yes_or_no() if awaited else []
        if len(text) > LONGEST_UTTERANCE:
            return [] if heard.spoken else self.notify(sentence("conversation.too_long", count=LONGEST_UTTERANCE))
        self.context.turns.append((Role.PERSON, text))
        agreed = yes_or_no(text, awaited and self._asked.about_a_deed)
        if awaited and self._asked.is_warning and is_acknowledgement(text):
            agreed = YesOrNo.YES
        # "No, ten point five" and "No, I've done all four legs" say more than their "no".
        is_bare_answer = awaited and agreed is not None and len(text.split()) == 1
        if not is_bare_answer and (request := request_in(replace(heard, text=text), self.context.progress)):
            return self._on_request(request)
        if claim := claim_in(text, self.context.procedure):
            return [*self.take_turn(), claim]
        if agreed is YesOrNo.BOTH and awaited:
            return [self._lines.say(Tone.QUESTION, sentence("questions.yes_or_no"))]
        if agreed is not None and awaited:
            return self._on_reply(agreed is YesOrNo.YES)
        if agreed is not None and len(text.split()) == 1:
            return [] if heard.spoken else self.notify(sentence("questions.none_open"))
        return [Understand(Heard(text, heard.began_s, heard.spoken), SessionSummary.of(self.context).situation)]

    def on_route(self, heard: Heard, route: Route) -> list[Effect]:
        """Acts on an utterance once it has been routed."""
        intent, lines = route.intent, self._lines
        if intent is Intent.NEXT and self._awaits(heard) and self._asked.awaits_their_word:
            return self._on_reply(True)
        if intent in (Intent.ASIDE, Intent.NEXT) and self._awaits(heard) and len(heard.text.split()) <= SHORT_WORDS:
            return self._ask_yes_or_no() or (self._command(heard, route) if intent is Intent.NEXT else [])
        if intent is Intent.ASIDE:
            return [] if heard.spoken else self.notify(sentence("conversation.acknowledged"))
        if intent is Intent.REPEAT:
            return self._repeat()
        effects = self.take_turn()
        if intent in VISUAL and not self.context.procedure.has_camera:
            return [*effects, lines.say(Tone.ANSWER, sentence("announcements.no_camera"))]
        if intent in (Intent.NOTES, *VISUAL):
            self.query, self._answering = Query(heard.text, intent, SessionSummary.of(self.context)), False
            return [*effects, self.query]
        if intent in COMMANDS:
            return effects + self._command(heard, route)
        if intent is Intent.HELP:
            return [*effects, lines.say(Tone.ANSWER, help_on(heard.text, sentence("help.general")))]
        self._instructed |= intent in (Intent.UPCOMING, Intent.CURRENT)
        return [*effects, lines.say(Tone.ANSWER, state_answers.answer(intent, heard.text, self.context), of_step=True)]

    def on_delay(self, query: Query) -> list[Effect]:
        """Asks the person to hold on, since the answer is slow to begin."""
        if query is not self.query or self._answering:
            return []
        text = sentence("conversation.hold_on_to_look") if query.intent in VISUAL else sentence("conversation.hold_on")
        return [self._lines.say(Tone.HOLD, text)]

    def on_sentence(self, query: Query, text: str, of_step: bool) -> list[Effect]:
        """Says one sentence of a model's answer, unless the question or its step is out of date."""
        if query is not self.query:
            return []
        continues, self._answering = self._answering, True
        effects = self._lines.end_of(Tone.HOLD)
        if of_step and query.summary.progress.state.marks != self.context.state.marks:
            self.query = None
            if continues:
                return effects
            text = sentence("conversation.moved_on", position=self._position())
        return [*effects, self._lines.say(Tone.ANSWER, text, of_step, continues)]

    def on_answered(self, query: Query) -> None:
        if query is self.query:
            self.query = None

    def take_turn(self) -> list[Effect]:
        """Ends whatever the agent was saying or working on, because the person has spoken to it."""
        self.query = None
        if self._mode.is_confirming():
            self._lapse()
        return self._lines.new_turn()

    def _on_request(self, request: Request) -> list[Effect]:
        effects = self.take_turn()
        if request.act is None:
            return [*effects, self._lines.say(Tone.ANSWER, request.reply, of_step=True)]
        return effects + (self._confirm(request.reply, request.act) if request.reply else [request.act])

    def _remark(self, event: Event) -> list[Effect]:
        progress, checking = self.context.progress, event.state.checking
        if event.kind is Kind.STEP_ENTERED:
            return self._entered(event.state)
        if event.kind is Kind.STEP_DONE and checking and checking.complete and checking.step == event.step:
            step = progress.procedure.step(event.step)
            waits = step.evidence is not None and step.evidence.waits
            if waits and checking.visit != progress.state.visit:
                return []
            text = announcements.step_complete(TaskProgress.of(progress.procedure, event.state), step, checking)
            return [self._lines.say(Tone.NOTICE, text, of_step=waits)] if text else []
        if not (text := announcements.remark(progress, event)):
            return []
        self._instructed |= event.kind not in LASTING
        # Entering a step that has evidence follows from the control, and does not outdate the word on it.
        entering = not checking and any(progress.procedure.step(name).evidence for name in event.state.allowed)
        return [self._lines.say(TONES.get(event.kind, Tone.NOTICE), text, event.kind not in LASTING and not entering)]

    def _entered(self, state: State, lead: str = "") -> list[Effect]:
        checking = state.checking
        if not checking or checking.visit <= self._announced_visit or checking.visit != self.context.state.visit:
            return []
        self._announced_visit = checking.visit
        text = joined(lead, announcements.step_entered(TaskProgress.of(self.context.procedure, state), checking))
        return [self._lines.say(Tone.NOTICE, text, of_step=True)] if text else []

    def _position(self) -> str:
        return position(self.context.progress)

    def _confirm(self, question: str, on_yes: Act) -> list[Effect]:
        return self._ask(Asked(question, self._clock(), on_yes=on_yes))

    def _allow_for_the_clock(self) -> None:
        """Copes with a clock that was set back, after which all speech would seem older than the last question."""
        now_s = self._clock()
        if self._changed_s > now_s:
            self._changed_s = 0.0
        if self._asked.at_s > now_s:
            self._asked = replace(self._asked, at_s=now_s - CONFIRM_WAIT_S / 2)

    def _awaits(self, heard: Heard) -> bool:
        """Whether an utterance can answer the open question. One that was begun before it cannot."""
        return not self._mode.is_watching() and heard.began_s >= self._asked.at_s

    def _ask_yes_or_no(self) -> list[Effect]:
        """Asks for a plain answer, once for each question, so that other talk in the room is not nagged."""
        pressed, self._asked_yes_or_no = self._asked_yes_or_no, True
        return [] if pressed else [self._lines.say(Tone.QUESTION, sentence("questions.yes_or_no"))]

    def _lapse(self) -> None:
        """Ends the agent's own question. The task model's may still be open."""
        earlier = self._interrupted
        if earlier and earlier.event and earlier.event.question_id == self.context.state.question_id:
            self._asked = earlier
            self._mode.ask()
        else:
            self._mode.settle()

    def _on_reply(self, yes: bool) -> list[Effect]:
        asked, effects = self._asked, self._lines.end_of(Tone.QUESTION)
        if asked.event:
            self._mode.settle()
            return [*effects, Reply(asked.event.question_id, yes)]
        self._lapse()
        if yes and asked.on_yes:
            return [*effects, asked.on_yes]
        if self._mode.is_asking():
            return effects + self._ask(self._asked)
        is_value = isinstance(asked.on_yes, GiveValue)
        return effects + self.notify(sentence("values.say_again") if is_value else sentence("questions.declined"))

    def _command(self, heard: Heard, route: Route) -> list[Effect]:
        intent, progress, outdated = route.intent, self.context.progress, heard.began_s < self._changed_s
        if question := confirmations.confirmation(route, heard, progress, outdated):
            return self._confirm(question, Command(intent))
        if intent is Intent.NEXT and progress.state.paused:
            return [Command(Intent.RESUME)]
        if intent is not Intent.NEXT or ((progress.in_hand or progress.state.checking) and not outdated):
            return [Command(intent)]
        # With no step under way, they want the next instruction. If they have had it, the camera missed their work.
        if self._instructed and not outdated and (step := confirmations.due(progress)) and not step.needs_proof:
            claim = Claim(step.id, progress.state.of(step.id).begun + 1)
            return self._confirm(announcements.unseen_step(step, claim.count), claim)
        self._instructed = True
        return [self._lines.say(Tone.ANSWER, state_answers.instruction(progress), of_step=True)]

    def _repeat(self) -> list[Effect]:
        last, lines = self._lines.last, self._lines
        effects = lines.new_turn()
        self.query = None
        if not self._mode.is_watching():
            return [*effects, lines.say(Tone.QUESTION, self._asked.text)]
        text = " ".join(line.say.text for line in last) or self._position()
        return [*effects, lines.say(Tone.ANSWER, text, not last or any(line.of_step for line in last))]

    def _ask(self, asked: Asked) -> list[Effect]:
        self._asked, self._interrupted, self._asked_yes_or_no = (
            asked,
            asked if asked.event else self._interrupted,
            False,
        )
        self._mode.trigger("ask" if asked.event else "confirm")
        return [self._lines.say(Tone.QUESTION, asked.text)]

    def _settle(self) -> list[Effect]:
        self._mode.settle()
        return self._lines.end_of(Tone.QUESTION)
