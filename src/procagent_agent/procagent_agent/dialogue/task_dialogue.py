"""When the agent speaks, and what an utterance means at that moment."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from transitions import Machine

from procagent_agent.routing.by_rule import Claim, Reading, claim_in, yes_or_no
from procagent_agent.routing.intents import COMMANDS, VISUAL, Intent, Route
from procagent_agent.wording import announcements, phrases
from procagent_fsm.model.events import QUESTIONS, Event, Kind, State
from procagent_fsm.model.procedure import Procedure

from . import confirmations, state_answers
from .allowed_steps import AllowedSteps
from .effects import Command, Effect, Heard, Query, Reply, Tone, Understand
from .session_context import SessionContext
from .session_summary import SessionSummary
from .spoken_lines import Script

LONGEST_UTTERANCE = 500
YES_OR_NO = "Sorry, was that a yes or a no?"
SHORT_WORDS = 5
CONFIRM_WAIT_S = 30.0
OVERTAKING_S = 2.0  # a state that is older than the last by more comes from a clock that has jumped back
MODES = [["ask", "*", "asking"], ["confirm", "*", "confirming"], ["settle", "*", "watching"]]
TONES = {Kind.MISTAKE: Tone.GUIDANCE, Kind.ENDED: Tone.SUMMARY}
# Remarks that a change of step does not outdate.
LASTING = (Kind.MISTAKE, Kind.DISMISSED, Kind.PAUSED, Kind.ENDED, Kind.UNFAMILIAR)
ABOUT_DEEDS = (Kind.REVIEW, Kind.CONFIRM)


@dataclass(frozen=True)
class Asked:
    """The open question: the task model's, or the agent's own about something that it would do on a yes."""

    text: str
    at_s: float
    event: Event | None = None
    on_yes: Command | Claim | None = None

    @property
    def about_a_deed(self) -> bool:
        """It asks whether they did something, so "I did" means yes. To an alarm, that could mean either."""
        return isinstance(self.on_yes, Claim) or (self.event is not None and self.event.kind in ABOUT_DEEDS)

    @property
    def awaits_their_word(self) -> bool:
        """It asks whether the step that is due has been done, and "next" says that it has."""
        return isinstance(self.on_yes, Claim) or (self.event is not None and self.event.kind is Kind.CONFIRM)


class Dialogue:
    def __init__(
        self,
        procedure: Procedure,
        state: State,
        usual_s: Mapping[str, float] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.context = SessionContext(procedure, state, usual_s or {})
        self.query: Query | None = None
        self._clock, self._script = clock, Script(self.context.turns)
        self._asked = Asked("", 0.0)
        self._interrupted: Asked | None = None  # the task model's last question
        self._changed_s = 0.0
        self._announced_visit = 0
        self._answering = self._instructed = self._pressed = False
        self._mode: Any = Machine(states=["watching", "asking", "confirming"], initial="watching", transitions=MODES)

    def start(self, warning: str, *notices: str) -> list[Effect]:
        tones = [*((Tone.NOTICE, notice) for notice in notices), (Tone.WARNING, warning)]
        said = [self._script.say(tone, text) for tone, text in tones if text]
        self._instructed = True
        opening = self._script.say(Tone.NOTICE, announcements.opening(self.context.allowed_steps), of_step=True)
        return [*said, opening, *self._entered(self.context.state)]

    def resume(self, *notices: str) -> list[Effect]:
        """In place of `start`, when the run or the agent has come back after a fault."""
        state, script = self.context.state, self._script
        self._instructed, self._announced_visit = True, state.visit
        effects: list[Effect] = [script.say(Tone.NOTICE, notice) for notice in notices]
        effects.append(script.say(Tone.NOTICE, announcements.RECOVERED))
        if asking := state.question:
            event = Event(asking.kind, state, asking.step, asking.number, missing=asking.missing)
            return effects + self.on_event(replace(event, question_id=state.question_id))
        return [*effects, script.say(Tone.NOTICE, announcements.where_we_were(self._position(), state), of_step=True)]

    def conclude(self, *notices: str) -> list[Effect]:
        """In place of `resume`, when the run has ended meanwhile. Its last event is made up from its last state."""
        state = self.context.state
        effects: list[Effect] = [self._script.say(Tone.NOTICE, text) for text in (*notices, announcements.RUN_OVER)]
        last, missing = state.steps[-1], tuple(row.id for row in state.steps if row.begun < row.required)
        stopped = not (last.done or any(row.left_out for row in state.steps))
        return effects + self.on_event(Event(Kind.ENDED, state, "" if stopped else last.id, missing=missing))

    def on_voice_back(self, spoken_id: int) -> list[Effect]:
        """The speaker has been started again, and had got as far as that."""
        last = self._script.last
        return self._repeat() if last and last[-1].say.id > spoken_id and not self.query else []

    def notify(self, text: str) -> list[Effect]:
        return [self._script.say(Tone.NOTICE, text)]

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
            effects += self._script.new_step()
            if self._mode.is_confirming():
                effects += self._script.end_of(Tone.QUESTION)
                self._lapse()  # "this step" is no longer the one that they meant
        if self._mode.is_asking() and event and state.question_id != event.question_id and state.t_s > event.state.t_s:
            effects += self._settle()
        return effects

    def on_event(self, event: Event) -> list[Effect]:
        effects = self.on_state(event.state)
        if event.kind in QUESTIONS:
            effects += self._settle()
            return effects + self._ask(
                Asked(announcements.question(self.context.allowed_steps, event), self._clock(), event)
            )
        if self._mode.is_asking() and not event.state.question_id:
            effects += self._settle()
        if event.kind in (Kind.PUT_RIGHT, Kind.RESTARTED, Kind.UNDONE):
            effects += self._script.end_of(Tone.GUIDANCE)
        return effects + self._remark(event)

    def on_utterance(self, heard: Heard) -> list[Effect]:
        text = " ".join(heard.text.split())
        self._allow_for_the_clock()
        if self._mode.is_confirming() and self._clock() - self._asked.at_s > CONFIRM_WAIT_S:
            self._lapse()
        awaited = self._awaits(heard)
        if not text:
            return []
        if heard.indistinct:
            return self._press() if awaited else []
        if len(text) > LONGEST_UTTERANCE:
            return [] if heard.spoken else self.notify(f"Please keep it under {LONGEST_UTTERANCE} characters.")
        self.context.turns.append(("Person", text))
        # "No, I've done all four legs" says more than its "no".
        if claim := claim_in(text, self.context.procedure):
            return [*self.take_turn(), claim]
        agreed = yes_or_no(text, awaited and self._asked.about_a_deed)
        if agreed is Reading.BOTH and awaited:
            return [self._script.say(Tone.QUESTION, YES_OR_NO)]
        if agreed is not None and awaited:
            return self._on_reply(agreed is Reading.YES)
        if agreed is not None and len(text.split()) == 1:
            return [] if heard.spoken else self.notify("I have no question open.")
        return [Understand(Heard(text, heard.began_s, heard.spoken), SessionSummary.of(self.context).situation)]

    def on_route(self, heard: Heard, route: Route) -> list[Effect]:
        intent, script = route.intent, self._script
        if intent is Intent.NEXT and self._awaits(heard) and self._asked.awaits_their_word:
            return self._on_reply(True)
        if intent in (Intent.ASIDE, Intent.NEXT) and self._awaits(heard) and len(heard.text.split()) <= SHORT_WORDS:
            return self._press() or (self._command(heard, route) if intent is Intent.NEXT else [])
        if intent is Intent.ASIDE:
            return [] if heard.spoken else self.notify("All right.")
        if intent is Intent.REPEAT:
            return self._repeat()
        effects = self.take_turn()
        if intent in (Intent.NOTES, *VISUAL):
            self.query, self._answering = Query(heard.text, intent, SessionSummary.of(self.context)), False
            return [*effects, self.query]
        if intent in COMMANDS:
            return effects + self._command(heard, route)
        if intent is Intent.HELP:
            return [*effects, script.say(Tone.ANSWER, announcements.help_on(heard.text))]
        self._instructed |= intent in (Intent.UPCOMING, Intent.CURRENT)
        return [*effects, script.say(Tone.ANSWER, state_answers.answer(intent, heard.text, self.context), of_step=True)]

    def on_delay(self, query: Query) -> list[Effect]:
        if query is not self.query or self._answering:
            return []
        return [self._script.say(Tone.HOLD, "Hold on, let me look." if query.intent in VISUAL else "Hold on.")]

    def on_sentence(self, query: Query, text: str, of_step: bool) -> list[Effect]:
        if query is not self.query:
            return []
        continues, self._answering = self._answering, True
        effects = self._script.end_of(Tone.HOLD)
        if of_step and query.session_summary.allowed_steps.state.marks != self.context.state.marks:
            self.query = None
            if continues:
                return effects
            text = f"You have moved on since you asked. {self._position()}"
        return [*effects, self._script.say(Tone.ANSWER, text, of_step, continues)]

    def on_answered(self, query: Query) -> None:
        if query is self.query:
            self.query = None

    def take_turn(self) -> list[Effect]:
        """The person has spoken to the agent, so whatever it was saying or working on is over."""
        self.query = None
        if self._mode.is_confirming():
            self._lapse()
        return self._script.new_turn()

    def _remark(self, event: Event) -> list[Effect]:
        allowed_steps, checking = self.context.allowed_steps, event.state.checking
        if event.kind is Kind.STEP_ENTERED:
            return self._entered(event.state)
        if event.kind is Kind.STEP_DONE and checking and checking.complete and checking.step == event.step:
            step = allowed_steps.procedure.step(event.step)
            waits = step.evidence is not None and step.evidence.waits
            if waits and checking.visit != allowed_steps.state.visit:
                return []
            text = announcements.proven(AllowedSteps(allowed_steps.procedure, event.state), step, checking)
            return [self._script.say(Tone.NOTICE, text, of_step=waits)]
        if not (text := announcements.remark(allowed_steps, event)):
            return []
        self._instructed |= event.kind not in LASTING
        # Entering a step that has a proof follows from the control, and does not outdate the word on it.
        entering = not checking and any(allowed_steps.procedure.step(name).evidence for name in event.state.allowed)
        return [self._script.say(TONES.get(event.kind, Tone.NOTICE), text, event.kind not in LASTING and not entering)]

    def _entered(self, state: State, lead: str = "") -> list[Effect]:
        checking = state.checking
        if not checking or checking.visit <= self._announced_visit or checking.visit != self.context.state.visit:
            return []
        self._announced_visit = checking.visit
        text = announcements.entering(
            self.context.procedure.step(checking.step), state.of(checking.step).begun, checking
        )
        return [self._script.say(Tone.NOTICE, f"{lead} {text}".strip(), of_step=True)]

    def _position(self) -> str:
        return phrases.position(self.context.allowed_steps)

    def _confirm(self, question: str, on_yes: Command | Claim) -> list[Effect]:
        return self._ask(Asked(question, self._clock(), on_yes=on_yes))

    def _allow_for_the_clock(self) -> None:
        """If it has been set back, all that is said would seem to come before the last question or step."""
        now_s = self._clock()
        if self._changed_s > now_s:
            self._changed_s = 0.0
        if self._asked.at_s > now_s:
            self._asked = replace(self._asked, at_s=now_s - CONFIRM_WAIT_S / 2)

    def _awaits(self, heard: Heard) -> bool:
        """What was begun before a question was put cannot be its answer."""
        return not self._mode.is_watching() and heard.began_s >= self._asked.at_s

    def _press(self) -> list[Effect]:
        """Once for each question, so that other talk in the room is not nagged."""
        pressed, self._pressed = self._pressed, True
        return [] if pressed else [self._script.say(Tone.QUESTION, YES_OR_NO)]

    def _lapse(self) -> None:
        """The agent's own question is over. The task model's may still be open."""
        earlier = self._interrupted
        if earlier and earlier.event and earlier.event.question_id == self.context.state.question_id:
            self._asked = earlier
            self._mode.ask()
        else:
            self._mode.settle()

    def _on_reply(self, yes: bool) -> list[Effect]:
        asked, effects = self._asked, self._script.end_of(Tone.QUESTION)
        if asked.event:
            self._mode.settle()
            return [*effects, Reply(asked.event.question_id, yes)]
        self._lapse()
        if yes and asked.on_yes:
            return [*effects, asked.on_yes]
        return effects + (self._ask(self._asked) if self._mode.is_asking() else self.notify("All right. Carry on."))

    def _command(self, heard: Heard, route: Route) -> list[Effect]:
        intent, allowed_steps, outdated = route.intent, self.context.allowed_steps, heard.began_s < self._changed_s
        if question := confirmations.confirmation(route, heard, allowed_steps, outdated):
            return self._confirm(question, Command(intent))
        if intent is Intent.NEXT and allowed_steps.state.paused:
            return [Command(Intent.RESUME)]
        if intent is not Intent.NEXT or ((allowed_steps.in_hand or allowed_steps.state.checking) and not outdated):
            return [Command(intent)]
        # With no step under way, they want the next instruction. If they have had it, the camera missed their work.
        if self._instructed and not outdated and (step := confirmations.due(allowed_steps)):
            claim = Claim(step.id, allowed_steps.state.of(step.id).begun + 1)
            return self._confirm(announcements.unseen_step(step, claim.count), claim)
        self._instructed = True
        return [self._script.say(Tone.ANSWER, state_answers.instruction(allowed_steps), of_step=True)]

    def _repeat(self) -> list[Effect]:
        last, script = self._script.last, self._script
        effects = script.new_turn()
        self.query = None
        if not self._mode.is_watching():
            return [*effects, script.say(Tone.QUESTION, self._asked.text)]
        text = " ".join(line.say.text for line in last) or self._position()
        return [*effects, script.say(Tone.ANSWER, text, not last or any(line.of_step for line in last))]

    def _ask(self, asked: Asked) -> list[Effect]:
        self._asked, self._interrupted, self._pressed = asked, asked if asked.event else self._interrupted, False
        self._mode.trigger("ask" if asked.event else "confirm")
        return [self._script.say(Tone.QUESTION, asked.text)]

    def _settle(self) -> list[Effect]:
        self._mode.settle()
        return self._script.end_of(Tone.QUESTION)
