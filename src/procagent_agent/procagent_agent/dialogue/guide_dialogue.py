"""The dialogue of a guide. It speaks in the guide's own words, and uses only the tools that the step allows."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import replace

from procagent_agent.routing.intents import VISUAL, Intent, Route
from procagent_agent.wording import announcements, phrases
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Event, Kind, State
from procagent_fsm.model.evidence_spec import Policy
from procagent_fsm.model.procedure import Procedure

from . import confirmations
from .effects import Command, Effect, Heard, Tone, Used
from .task_dialogue import Dialogue

HELP = (
    "You can say start replay, next, skip, undo, status or stop replay, or ask about this step. "
    "I cannot record or change guides during a replay."
)
TIME_OF_DAY = re.compile(r"\b(?:what time is it|what(?:'s| is) the (?:current )?time)(?: now| please)?\W*$")
SCOPED = (Intent.NEXT, Intent.SKIP, Intent.STOP, Intent.UNDO)


class GuideDialogue(Dialogue):
    """One for each run, and one for the time before the first."""

    def __init__(
        self, procedure: Procedure, state: State, active: bool, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__(procedure, state, clock=clock)
        assert procedure.guide is not None
        self.active, self._guide = active, procedure.guide
        self._lead = ""  # what is said ahead of the next step's instruction
        self._departed_s = -math.inf

    def start(self, warning: str, *notices: str) -> list[Effect]:
        if self.active:
            return self._entered(self.context.state)
        said = [self._script.say(Tone.NOTICE, notice) for notice in notices if notice]
        return [*said, self._script.say(Tone.WARNING, f"{self.context.procedure.name} is ready. Say start replay.")]

    def depart(self) -> list[Effect]:
        """The person has gone, so the run ends and nothing more is said."""
        self._departed_s = self._clock()
        return [*self.take_turn(), *[Command(Intent.STOP)] * self.active]

    def on_event(self, event: Event) -> list[Effect]:
        if event.kind is Kind.ENDED:
            self.active = False
        if self._departed_s > -math.inf and (self.active or event.kind is Kind.ENDED):
            return []
        return super().on_event(event)

    def on_route(self, heard: Heard, route: Route) -> list[Effect]:
        if heard.began_s < self._departed_s:
            return []
        intent, checking = route.intent, self.context.state.checking
        evidence = self.context.procedure.step(checking.step).evidence if checking else None
        tools = (evidence.voice if evidence else Policy()).tools
        if not self.active and (intent is Intent.RESUME or re.fullmatch(r"(?:start|begin|go)\W*", plain(heard.text))):
            intent, route = Intent.RESTART, Route(Intent.RESTART)
        if intent is Intent.HELP:
            return self._answer(announcements.help_on(heard.text, HELP))
        if intent is Intent.STATUS:
            return [Used("workflow__status"), *self._answer(self._status())]
        if not self.active and intent not in (Intent.RESTART, Intent.ASIDE, Intent.REPEAT, Intent.ORDER):
            return [*[Used("workflow__reset")] * (intent is Intent.STOP), *self._answer(self._status())]
        if "clock__now" in tools and TIME_OF_DAY.search(plain(heard.text)):
            return [Used("clock__now"), *self._answer(time.strftime("It is %H:%M.", time.localtime(self._clock())))]
        if intent in VISUAL and "current_view" not in tools:
            return self._answer("This step of the guide does not let me look.")
        if intent is Intent.TIME and checking:
            if "clock__timer" not in tools:
                return self._answer("This step of the guide has no timer that I can read.")
            reading = phrases.timer(checking.timer) if checking.timer else checking.problem or "No timer is running."
            return [Used("clock__timer"), *self._answer(reading)]
        if intent is Intent.CURRENT and checking and evidence:
            return self._answer(
                evidence.complete if checking.complete else f"{evidence.enter} {checking.problem}".strip()
            )
        return super().on_route(heard, route)

    def _command(self, heard: Heard, route: Route) -> list[Effect]:
        intent, state = route.intent, self.context.state
        if intent in SCOPED and heard.began_s < self._changed_s:
            return [self._script.say(Tone.ANSWER, f"The step has changed since you said that. {self._status()}", True)]
        route = replace(route, confirm=route.confirm and self._is_costly(intent))
        if self.active and (question := confirmations.confirmation(route, heard, self.context.allowed_steps, False)):
            return self._confirm(question, Command(intent))
        return [Command(Intent.RESUME if intent is Intent.NEXT and state.paused else intent)]

    def _is_costly(self, intent: Intent) -> bool:
        """Whether a command that was not meant would lose something for good, so that doubt is worth a question."""
        state, procedure = self.context.state, self.context.procedure
        step = procedure.step(state.checking.step) if state.checking else None
        if not (state.checking and step and step.evidence) or state.checking.timer:
            return True
        if intent is Intent.SKIP:
            return step.evidence.skip_ends_run or step is procedure.steps[-1]
        return intent is not Intent.RESTART or any(row.done or row.left_out for row in state.steps)

    def _remark(self, event: Event) -> list[Effect]:
        evidence = self.context.procedure.step(event.step).evidence if event.step else None
        match event.kind:
            case Kind.STEP_ENTERED:
                lead, self._lead = self._lead, ""
                return self._entered(event.state, lead)
            case Kind.STEP_SKIPPED if evidence:
                self._lead = evidence.skip
            case Kind.UNDONE:
                self._lead = "Undone."
            case Kind.STEP_DONE if evidence and not evidence.waits:
                pass  # the guide's last words take its place
            case Kind.RESUMED:
                return [self._script.say(Tone.NOTICE, "I am watching again.")]
            case Kind.ENDED:
                return [self._script.say(Tone.SUMMARY, self._last_words_for(event))]
            case Kind.STEP_DONE | Kind.NOTED | Kind.PAUSED:
                return super()._remark(event)
        return []

    def _position(self) -> str:
        return self._status()

    def _last_words_for(self, end: Event) -> str:
        if not end.step:
            return "Replay stopped. Say start replay to begin again."
        if end.missing:
            return f"{self.context.procedure.name} has ended with skipped steps, so it is not verified."
        return self._guide.complete_message

    def _status(self) -> str:
        procedure, state = self.context.procedure, self.context.state
        if not (self.active and state.checking):
            return f"{procedure.name} is inactive. Say start replay to begin."
        place = f"step {procedure.ids.index(state.checking.step) + 1} of {len(procedure.steps)}"
        title, mode = procedure.step(state.checking.step).title, "paused" if state.paused else "running"
        done = " Complete: say next." * state.checking.complete
        return f"{procedure.name} is {mode}, at {place}; current step: {title}.{done}"

    def _answer(self, text: str) -> list[Effect]:
        return [*self.take_turn(), self._script.say(Tone.ANSWER, text, of_step=True)]
