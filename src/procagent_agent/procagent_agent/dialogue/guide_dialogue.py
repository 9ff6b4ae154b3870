"""The dialogue of a guide. It speaks in the guide's own words, and uses only the tools that the step allows."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from procagent_agent.routing.intents import (
    COMMANDS,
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
from procagent_agent.wording import phrases
from procagent_agent.wording.words import plain
from procagent_fsm.model.events import Event, Kind, State, StepState
from procagent_fsm.model.evidence_spec import Policy
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.language import sentence, word_pattern

from . import commands
from .attention import Attention
from .command_help import help_on
from .effects import Command, Effect, Heard, Response, Tone, Used
from .open_question import Asked
from .task_dialogue import Dialogue
from .trouble import Troubles

SCOPED = (Intent.NEXT, Intent.SKIP, Intent.STOP, Intent.UNDO)


class GuideDialogue(Dialogue):
    """The conversation about one replay of a guide. It is not `active` before the first, or once its run has ended."""

    def __init__(
        self,
        procedure: Procedure,
        state: State,
        active: bool,
        clock: Callable[[], float] = time.time,
        attention: Attention | None = None,
        troubles: Troubles | None = None,
    ) -> None:
        super().__init__(procedure, state, None, clock, attention, troubles)
        assert procedure.guide is not None
        self.active, self._guide = active, procedure.guide
        self._is_over = not active
        self._lead = ""  # what is said ahead of the next step's instruction
        self._departed_s = -math.inf

    @classmethod
    def before_replay(
        cls, procedure: Procedure, attention: Attention | None = None, troubles: Troubles | None = None
    ) -> "GuideDialogue":
        """The dialogue that offers a guide which has not been started."""
        rows = tuple(StepState(step.id, step.count, 0, 0, 0) for step in procedure.steps)
        state = State(0.0, 0, "", "", rows, procedure.ids[:1], 0, False)
        return cls(procedure, state, False, time.time, attention, troubles)

    def start(self, warning: str, *notices: str) -> list[Effect]:
        if self.active:
            return self._announcer.entered(self.context.state)
        said = [self._lines.say(Tone.NOTICE, notice) for notice in notices if notice]
        ready = sentence("guide_replay.ready", guide=self.context.procedure.name)
        return [*said, self._lines.say(Tone.WARNING, ready)]

    def depart(self) -> list[Effect]:
        """Ends the run and says nothing more, because the person has gone."""
        self._departed_s = self._clock()
        effects = self.take_turn()
        return [*effects, Command(Intent.STOP)] if self.active else effects

    def on_event(self, event: Event) -> list[Effect]:
        if event.kind is Kind.ENDED:
            self.active = False
        if self._departed_s > -math.inf and (self.active or event.kind is Kind.ENDED):
            return []
        return super().on_event(event)

    def on_route(self, heard: Heard, route: Route) -> list[Effect]:
        return [] if heard.began_s < self._departed_s else super().on_route(heard, route)

    def _requests_in(self, heard: Heard, route: Route, asked: Asked | None) -> list[Clause]:
        """An utterance is one turn of a guide's record, so it is one request."""
        first = super()._requests_in(heard, route, asked)[0]
        return [first if first.route.intent in (*TROUBLE, Intent.AGREE, Intent.DISAGREE) else Clause(heard.text, route)]

    def _respond(self, heard: Heard, request: Clause) -> list[Effect]:
        route = request.route
        if route.intent in (*TROUBLE, Intent.FIRST_AID) or self._question.awaiting(heard):
            return super()._respond(heard, request)
        intent, checking = route.intent, self.context.state.checking
        evidence = self.context.procedure.step(checking.step).evidence if checking else None
        tools = (evidence.voice if evidence else Policy()).tools
        text = plain(heard.text)
        if not self.active and (intent is Intent.RESUME or word_pattern("requests.start_replay").fullmatch(text)):
            intent, route = Intent.RESTART, Route(Intent.RESTART)
        if self.active and word_pattern("requests.may_i_go_on").fullmatch(text):
            intent, route = Intent.NEXT, Route(Intent.NEXT)  # a guide goes on only if the step is complete
        if intent is Intent.HELP:
            return self._answer(help_on(heard.text, sentence("help.guide")))
        if intent is Intent.STATUS:
            return [Used("workflow__status"), *self._answer(self._status())]
        if not self.active and intent not in (Intent.RESTART, Intent.REPEAT, Intent.ORDER, *REMARKS):
            effects = self._answer(self._status())
            return [Used("workflow__reset"), *effects] if intent is Intent.STOP else effects
        if "clock__now" in tools and word_pattern("requests.time_of_day").search(text):
            now = time.localtime(self._clock())
            reading = sentence("guide_replay.time_of_day", hours=f"{now.tm_hour:02}", minutes=f"{now.tm_min:02}")
            return [Used("clock__now"), *self._answer(reading)]
        if intent in VISUAL and "current_view" not in tools:
            return self._answer(sentence("guide_replay.may_not_look"))
        if intent is Intent.TIME and checking:
            if "clock__timer" not in tools:
                return self._answer(sentence("guide_replay.may_not_read_timer"))
            reading = phrases.timer(checking.timer) if checking.timer else checking.problem
            return [Used("clock__timer"), *self._answer(reading or sentence("guide_replay.no_timer"))]
        if intent is Intent.CURRENT and checking and evidence:
            return self._answer(
                evidence.complete if checking.complete else f"{evidence.enter} {checking.problem}".strip()
            )
        if intent in LEVELS:
            return self._answer(sentence("coaching.fixed_in_guide"))
        if intent in REPORTS:
            return self._answer(sentence("run_refusals.no_word_in_guide"))
        if intent in COMMANDS and intent is not Intent.REPEAT:
            is_unsure = route.confirm or (intent in LOSES_PROGRESS and not self._attention.is_certain(heard, request))
            return self._command(heard, replace(route, confirm=is_unsure))
        return super()._respond(heard, Clause(request.text, Route(Intent.NOTES)) if intent in SNAGS else request)

    def _command(self, heard: Heard, route: Route) -> list[Effect]:
        intent, state = route.intent, self.context.state
        if intent in SCOPED and heard.began_s < self._changed_s:
            text = sentence("guide_replay.step_changed", status=self._status())
            return [self._lines.say(Tone.ANSWER, text, of_step=True)]
        route = replace(route, confirm=route.confirm and self._is_costly(intent))
        question = commands.confirmation(route, heard, self.context.progress, False) if self.active else ""
        command = Command(Intent.RESUME if intent is Intent.NEXT and state.paused else intent)
        return self._carry_out(Response((command,), question=question))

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
                return self._announcer.entered(event.state, lead)
            case Kind.STEP_SKIPPED if evidence:
                self._lead = evidence.skip
            case Kind.UNDONE:
                self._lead = sentence("commands.undone")
            case Kind.STEP_DONE if evidence and not evidence.waits:
                pass  # the guide's last words take its place
            case Kind.RESUMED:
                return [self._lines.say(Tone.NOTICE, sentence("commands.resumed"))]
            case Kind.ENDED:
                return [self._lines.say(Tone.SUMMARY, self._last_words_for(event))]
            case Kind.STEP_DONE | Kind.NOTED | Kind.PAUSED:
                return super()._remark(event)
        return []

    def _position(self) -> str:
        return self._status()

    def _last_words_for(self, end: Event) -> str:
        if not end.step:
            return sentence("guide_replay.stopped")
        if end.missing:
            return sentence("guide_replay.ended_unverified", guide=self.context.procedure.name)
        return self._guide.complete_message

    def _status(self) -> str:
        procedure, state = self.context.procedure, self.context.state
        if not (self.active and state.checking):
            return sentence("guide_replay.inactive", guide=procedure.name)
        status = sentence(
            "guide_replay.paused" if state.paused else "guide_replay.running",
            guide=procedure.name,
            number=procedure.ids.index(state.checking.step) + 1,
            count=len(procedure.steps),
            step=procedure.step(state.checking.step).title,
        )
        return phrases.joined(status, sentence("guide_replay.step_complete")) if state.checking.complete else status

    def _answer(self, text: str) -> list[Effect]:
        return [self._lines.say(Tone.ANSWER, text, of_step=True)]
