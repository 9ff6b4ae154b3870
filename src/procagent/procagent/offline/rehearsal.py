"""A run with the real engine and the whole dialogue, and with no ROS, camera or sound. Its clock is moved by hand."""

from collections.abc import Collection, Iterable, Iterator

from procagent_agent.dialogue.attention import Attention
from procagent_agent.dialogue.effects import (
    Act,
    Claim,
    Effect,
    GiveValue,
    Heard,
    Query,
    Reply,
    Say,
    TakeBack,
    Trouble,
    Understand,
)
from procagent_agent.dialogue.guide_dialogue import GuideDialogue
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.knowledge.responder import Responder
from procagent_agent.routing.timer_requests import SetTimer
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event
from procagent_fsm.model.refusal import Refused

Line = Event | Say | Trouble
TURN_S = 0.01  # so that what is said later is later
TICK_S = 1.0


class Rehearsal:
    """One run. Each method yields what the live graph would publish, in order."""

    def __init__(
        self,
        task: Task,
        responder: Responder,
        tracking: Tracking,
        variants: Collection[str] = (),
        attention: Attention | None = None,
    ) -> None:
        self.now_s, self._responder, procedure = 0.0, responder, task.procedure
        trust = (0.0,) * len(procedure.steps)
        # What training found that the camera cannot follow does not apply, since every step is certain.
        self.run = Run(task, tracking, trust, "step_files", clock=self._clock, variants=variants)
        if procedure.guide:
            self.dialogue: Dialogue = GuideDialogue(procedure, self.run.state(), True, self._clock, attention)
        else:
            usual_s = {step.id: task.usual_s(step) for step in procedure.steps}
            self.dialogue = Dialogue(procedure, self.run.state(), usual_s, self._clock, attention)
        self.dialogue.context.can_look = False

    def start(self) -> Iterator[Line]:
        yield from self._apply(self.dialogue.start(""))
        yield from self.follow(self.run.tick(self.now_s))

    def say(self, text: str, spoken: bool = False) -> Iterator[Line]:
        self.now_s += TURN_S
        yield from self._apply(self.dialogue.on_utterance(Heard(text, self.now_s, spoken)))
        yield from self.follow(self.run.tick(self.now_s))

    def do(self, step_id: str) -> Iterator[Line]:
        self.now_s += TURN_S
        yield from self.follow(self.run.observe_certain(step_id))

    def wait(self, seconds: float) -> Iterator[Line]:
        end_s = self.now_s + seconds
        while self.now_s < end_s and not self.run.outcome:
            passed_s = min(TICK_S, end_s - self.now_s)
            self.now_s = min(end_s, self.now_s + TICK_S)
            is_watched = self.dialogue.context.procedure.needs_proposer
            yield from self.follow(self.run.pass_time(self.now_s, passed_s) if is_watched else [])
            yield from self.follow(self.run.tick(self.now_s))
        self.now_s = end_s

    def follow(self, events: list[Event]) -> Iterator[Line]:
        """Gives the dialogue the engine's events, and then its state."""
        self.dialogue.context.countdowns = self.run.countdowns()
        for event in events:
            yield event
            yield from self._apply(self.dialogue.on_event(event))
        yield from self._apply(self.dialogue.on_state(self.run.state()))

    def _clock(self) -> float:
        return self.now_s

    def _apply(self, effects: Iterable[Effect]) -> Iterator[Line]:
        for effect in effects:
            if isinstance(effect, Say | Trouble):
                yield effect
            elif isinstance(effect, Understand):
                route = self._responder.understand(effect.heard.text, effect.situation)
                yield from self._apply(self.dialogue.on_route(effect.heard, route))
            elif isinstance(effect, Query):
                yield from self._answer(effect)
            elif isinstance(effect, Act | Reply):
                yield from self._act(effect)

    def _answer(self, query: Query) -> Iterator[Line]:
        for part in self._responder.write(query):
            yield from self._apply(self.dialogue.on_sentence(query, part.text, part.of_step, part.source))
        yield from self._apply(self.dialogue.on_answered(query))

    def _act(self, act: Act | Reply) -> Iterator[Line]:
        try:
            events = self._events_of(act)
        except Refused as refusal:
            yield from self._apply(self.dialogue.on_acted(str(refusal)))
            return
        yield from self.follow(events)
        yield from self._apply(self.dialogue.on_acted())

    def _events_of(self, act: Act | Reply) -> list[Event]:
        match act:
            case Reply():
                return self.run.answer(act.question_id, act.yes)
            case Claim():
                return self.run.correct(act.step, act.count)
            case GiveValue():
                return self.run.give_value(act.text, act.step)
            case TakeBack():
                return self.run.take_back(act.step, act.times)
            case SetTimer():
                return self.run.set_timer(act.seconds or 0)
        # Each command is named as the run's method.
        events: list[Event] = getattr(self.run, act.intent.name.lower())()
        return events
