"""What the agent says of a run's events, at the level of coaching that is set."""

from dataclasses import replace

from procagent_agent.wording.phrases import joined
from procagent_fsm.model.events import Event, Kind, State
from procagent_runtime.language import sentence

from . import announcements, coaching, timers
from .effects import Effect, Tone
from .session_context import SessionContext, Topic
from .spoken_lines import SpokenLines
from .task_progress import TaskProgress

TONES = {Kind.MISTAKE: Tone.GUIDANCE, Kind.VALUE_REJECTED: Tone.GUIDANCE, Kind.ENDED: Tone.SUMMARY}
# Remarks that a change of step does not outdate.
LASTING = {Kind.MISTAKE, Kind.DISMISSED, Kind.PAUSED, Kind.ENDED, Kind.UNFAMILIAR, Kind.STEP_DONE, Kind.STEP_AHEAD}
LASTING |= {Kind.TAKEN_BACK, Kind.VALUE_TAKEN, Kind.VALUE_REJECTED, Kind.RETRY, Kind.OUT_OF_TRIES, *timers.KINDS}


class Announcer:
    """Turns events other than questions into speech. What follows from the person's own request is always said."""

    def __init__(self, context: SessionContext, lines: SpokenLines) -> None:
        self._context, self._lines = context, lines
        self.level = context.procedure.coaching
        self.announced_visit = 0
        self._held: list[Event] = []

    def hold(self, event: Event) -> None:
        """Keeps back an instruction, which must not come between a question and its answer."""
        self._held.append(event)

    def release(self) -> list[Effect]:
        """Says the instructions that were kept back, if their steps are still due."""
        state = self._context.state
        due = [
            one for one in self._held if one.step in (state.allowed if one.kind is Kind.STEP_AHEAD else [state.in_hand])
        ]
        # Between the events of one correction, a step is allowed before it is in hand again.
        self._held = [one for one in self._held if one not in due and one.step in state.allowed]
        return [effect for one in due for effect in self.remark(replace(one, state=state), False, False)]

    def remark(self, event: Event, is_asked_for: bool, is_brief: bool) -> list[Effect]:
        """It `is_brief` if the answer to a question of theirs will follow."""
        context, checking = self._context, event.state.checking
        progress = context.progress
        if event.kind is Kind.STEP_ENTERED:
            return self.entered(event.state, is_asked_for=is_asked_for)
        if not (is_asked_for or coaching.is_said(event, self.level)):
            return self._notice(coaching.unsaid_warnings(progress, event, self.level), of_step=False)
        if event.kind is Kind.STEP_DONE and checking and checking.complete and checking.step == event.step:
            return self._complete(event)
        if event.kind is Kind.CORRECTED and (is_brief or (checking and context.is_instructed)):
            thanks = sentence("commands.corrected")
            return (
                [] if context.turns and context.turns[-1][1].endswith(thanks) else self._notice(thanks, of_step=False)
            )
        text = announcements.remark(progress, event)
        if event.kind is Kind.STEP_DONE and self.level == "each_step" and not (text or is_asked_for):
            return self._instruct(coaching.next_watched(progress, event))
        if not text:
            return []
        context.is_instructed |= event.kind not in LASTING
        if event.kind in (Kind.MISTAKE, Kind.VALUE_REJECTED, Kind.STEP_AHEAD):
            context.topic = Topic(context.procedure.step(event.step))
        # Entering a step that has evidence follows from the control, and does not outdate the word on it.
        entering = not checking and any(progress.procedure.step(name).evidence for name in event.state.allowed)
        return [self._lines.say(TONES.get(event.kind, Tone.NOTICE), text, event.kind not in LASTING and not entering)]

    def entered(self, state: State, lead: str = "", is_asked_for: bool = True) -> list[Effect]:
        """The instruction for the step that is being checked, once for each visit."""
        checking, context = state.checking, self._context
        if not checking or checking.visit <= self.announced_visit or checking.visit != context.state.visit:
            return []
        self.announced_visit = checking.visit
        progress = TaskProgress.of(context.procedure, state)
        return self._instruct(joined(lead, coaching.step_entered(progress, checking, self.level, is_asked_for)))

    def _complete(self, event: Event) -> list[Effect]:
        procedure, checking = self._context.procedure, event.state.checking
        step = procedure.step(event.step)
        assert checking is not None
        waits = step.evidence is not None and step.evidence.waits
        if waits and checking.visit != self._context.state.visit:
            return []
        return self._notice(announcements.step_complete(TaskProgress.of(procedure, event.state), step, checking), waits)

    def _instruct(self, text: str) -> list[Effect]:
        self._context.is_instructed |= bool(text)
        return self._notice(text, of_step=True)

    def _notice(self, text: str, of_step: bool) -> list[Effect]:
        return [self._lines.say(Tone.NOTICE, text, of_step)] if text else []
