"""The agent node: starts the run, asks before calling anything a mistake, and answers questions.

Publishes   dialogue/speech, dialogue/retractions, dialogue/turns
Subscribes  dialogue/utterance, task/procedure, task/state, task/events, listener/status, speaker/status,
            camera/status, participant/left, capture/status
Serves      agent/observe
Calls       task/run (action), task/answer, task/correct, the task's controls, verifier/describe
Parameters  autostart, profile
"""

import time
from functools import partial
from typing import Any

from std_msgs.msg import Empty

from procagent_agent.dialogue.effects import Command, Effect, Heard, Query, Reply, Retract, Say, Tone, Understand
from procagent_agent.dialogue.guide_dialogue import GuideDialogue
from procagent_agent.dialogue.spoken_lines import IDS
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.routing.by_rule import Claim
from procagent_agent.routing.intents import Intent
from procagent_agent.wording import announcements
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.model.events import Kind, State, StepState
from procagent_fsm.nodes.convert import to_event, to_state
from procagent_msgs import msg, srv
from procagent_runtime.io.text import printable
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.devices import DeviceWatch
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.requests import Requests
from procagent_runtime.ros.stamps import to_seconds
from procagent_runtime.vocabulary import CAPTURE_COMMAND

from .guide_turns import Turns
from .model_workers import Questions
from .observe_service import Observing
from .run_client import Starting

CONTROL_DEADLINE_S = 5.0
NEWS_S = 120.0  # of an older ending, the person has been told or has stopped waiting
CONTROLS = {
    Intent.NEXT: names.NEXT,
    Intent.SKIP: names.SKIP,
    Intent.RESTART: names.RESTART,
    Intent.STOP: names.STOP,
    Intent.UNDO: names.UNDO,
    Intent.PAUSE: names.PAUSE,
    Intent.RESUME: names.RESUME,
}
OVER = (msg.TaskState.FINISHED, msg.TaskState.IDLE)
CONTROL_EFFECTS = (Kind.STEP_ENTERED, Kind.ENDED, Kind.PAUSED, Kind.RESUMED)  # in a guide, each control ends in one


class AgentNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("agent")
        self._questions = Questions(self, self.profile(), self._apply)
        self._turns = Turns(self, self._take)
        Observing(self, self._questions, lambda run_id: self._dialogue if run_id == self._run_id else None)
        self._procedure: msg.Procedure | None = None
        self._state = msg.TaskState()
        self._dialogue: Dialogue | None = None
        self._run_id, self._recoveries = "", 0
        self._last_words: Say | None = None
        self._capture: msg.CaptureStatus | None = None
        self._speech = self.create_publisher(msg.Speech, names.SPEECH, qos.TRANSCRIPT)
        self._retractions = self.create_publisher(msg.Retraction, names.RETRACTIONS, qos.EVENTS)
        self._answer = Requests(self, srv.Answer, names.ANSWER, CONTROL_DEADLINE_S)
        self._correct = Requests(self, srv.Correct, names.CORRECT, CONTROL_DEADLINE_S)
        self._controls = {c: Requests(self, srv.Control, name, CONTROL_DEADLINE_S) for c, name in CONTROLS.items()}
        self._starting = Starting(self, partial(self._speak, Tone.FAILURE))
        self.create_subscription(msg.Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self.create_subscription(msg.TaskState, names.STATE, self._on_state, qos.LATCHED)
        self.create_subscription(msg.TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self.create_subscription(msg.Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_subscription(Empty, names.LEFT, self._on_left, qos.EVENTS)
        self.create_subscription(msg.CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)
        self._devices = DeviceWatch(self, self._tell, self._on_voice_back)
        self._joined_late: bool | None = None  # whether a run was under way when this node started
        self._first_run_id = ""  # of the run, over or not, that this node found when it started
        self.create_timer(0.2, self._on_tick)

    def _on_tick(self) -> None:
        idle = self._joined_late is not None and self._state.status == msg.TaskState.IDLE
        if idle and self._questions.ready and self._starting.ready and not self._devices.loading:
            if self._starting.automatic:
                self._starting.keep_trying()
            elif self._procedure and not (self._dialogue or self._procedure.run_id):
                self._offer_guide(self._procedure)
        self._join_run()
        self._devices.note("model", announcements.MODEL_LOST * self._questions.model.failing, announcements.MODEL_BACK)
        self._advance()
        # Whoever is listening may leave after the last words, so an answer that is under way comes first.
        if self._last_words and self._dialogue and not (self._dialogue.query or self._questions.routing):
            self._speak(self._last_words.tone, self._last_words.text)
            self._last_words = None

    def _offer_guide(self, source: msg.Procedure) -> None:
        procedure = parse_procedure(source.source)
        rows = tuple(StepState(step.id, step.count, 0, 0, 0) for step in procedure.steps)
        self._open(GuideDialogue(procedure, State(0.0, 0, "", "", rows, procedure.ids[:1], 0, False), active=False))

    def _open(self, dialogue: Dialogue, warning: str = "", resumed: bool = False) -> None:
        if self._dialogue:
            self._apply(self._dialogue, self._dialogue.take_turn())
        self._dialogue, problems = dialogue, self._devices.outages.problems
        if resumed and self._state.status in OVER:
            effects, age_s = dialogue.conclude(*problems), self.now_s() - to_seconds(self._state.header.stamp)
            self._apply(dialogue, effects if age_s < NEWS_S and not self._capturing else [])
        else:
            self._apply(dialogue, dialogue.resume(*problems) if resumed else dialogue.start(warning, *problems))
        self._turns.controlling(False)

    def _advance(self) -> None:
        self._turns.advance(self._questions.routing, bool(self._dialogue and self._dialogue.query))

    @property
    def _capturing(self) -> bool:
        return self._capture is not None and self._capture.status == msg.CaptureStatus.RECORDING

    def _tell(self, text: str) -> None:
        if self._dialogue and not self._capturing:
            self._apply(self._dialogue, self._dialogue.notify(text))

    def _on_voice_back(self, spoken_id: int) -> None:
        if self._dialogue and not self._capturing:
            self._apply(self._dialogue, self._dialogue.on_voice_back(spoken_id))

    def _on_procedure(self, message: msg.Procedure) -> None:
        self._procedure = message
        self._join_run()

    def _on_state(self, message: msg.TaskState) -> None:
        # Not from an event's state, which may be older and would tell of an outage that is over.
        self._devices.note(
            "verifier", announcements.VERIFIER_LOST * message.verifier_failing, announcements.VERIFIER_BACK
        )
        self._devices.note("journal", announcements.unsaved(message.journal_problem), announcements.SAVED)
        self._follow(message)

    def _follow(self, message: msg.TaskState) -> None:
        if message.status == message.IDLE and self._state.status not in OVER:
            self._lose_run()
        if self._joined_late is None and message.status != message.STARTING:
            self._first_run_id = message.run_id
        if self._joined_late is None or message.status == message.FINISHED:
            touched = message.begun or message.mistakes or message.paused or any(s.left_out for s in message.steps)
            self._joined_late = message.status == message.RUNNING and bool(touched)
        self._state = message
        self._starting.automatic &= message.status == message.IDLE
        if self._dialogue and self._is_followed(message):
            self._apply(self._dialogue, self._dialogue.on_state(to_state(message)))
        self._join_run()

    def _lose_run(self) -> None:
        """The task model has come back without it."""
        if self._dialogue and self._run_id:
            self._apply(self._dialogue, self._dialogue.take_turn())
            self._speak(Tone.NOTICE, announcements.RUN_LOST)
        self._dialogue, self._run_id, self._joined_late = None, "", False
        self._starting.rearm()

    def _is_followed(self, state: msg.TaskState) -> bool:
        return bool(state.run_id == self._run_id and state.recoveries <= self._recoveries)

    def _join_run(self) -> None:
        message, source = self._state, self._procedure
        missed = message.status == message.FINISHED and (message.recoveries or message.run_id == self._first_run_id)
        if not source or source.run_id != message.run_id or not (missed or message.status == message.RUNNING):
            return
        resumed = bool(missed or message.recoveries or self._joined_late)
        # After a fault the other nodes may still be loading, and the news would not be heard.
        if self._is_followed(message) or (resumed and (self._devices.loading or not self._questions.understands)):
            return
        self._run_id, self._recoveries, self._last_words = message.run_id, message.recoveries, None
        procedure = parse_procedure(source.source)
        if procedure.guide:
            self._open(GuideDialogue(procedure, to_state(message), active=True), resumed=resumed)
        else:
            dialogue = Dialogue(procedure, to_state(message), {step.id: step.usual_s for step in source.steps})
            self._questions.study(dialogue, procedure, source.notes_paths)
            self._open(dialogue, source.warning, resumed)

    def _on_event(self, message: msg.TaskEvent) -> None:
        self._follow(message.state)
        if self._dialogue and self._is_followed(message.state):
            event = to_event(message)
            self._apply(self._dialogue, self._dialogue.on_event(event))
            if event.kind in CONTROL_EFFECTS:
                self._turns.controlling(False)

    def _on_capture(self, status: msg.CaptureStatus) -> None:
        self._capture = status

    def _on_utterance(self, message: msg.Utterance) -> None:
        if self._capturing or (self._capture and CAPTURE_COMMAND.fullmatch(message.text.strip())):
            return  # it is meant for the capture node
        if self._dialogue:
            began_s = to_seconds(message.header.stamp) - message.duration_s if message.duration_s else time.time()
            heard = Heard(message.text, began_s, message.spoken, message.indistinct)
            if isinstance(self._dialogue, GuideDialogue):
                self._turns.add(heard, partial(self._tell, announcements.FLOODED))
                self._advance()
            else:
                self._take(heard)
        elif not message.spoken:
            self._speak(
                Tone.NOTICE,
                "I am still starting." if self._state.recoveries or self._joined_late else "No task is running yet.",
            )

    def _take(self, heard: Heard) -> None:
        if self._dialogue:
            self._apply(self._dialogue, self._dialogue.on_utterance(heard))

    def _on_left(self, _: Empty) -> None:
        if isinstance(self._dialogue, GuideDialogue):
            self._turns.clear()
            self._apply(self._dialogue, self._dialogue.depart())

    def _apply(self, dialogue: Dialogue, effects: list[Effect]) -> None:
        guiding = isinstance(dialogue, GuideDialogue)
        over = not dialogue.active if isinstance(dialogue, GuideDialogue) else self._state.status in OVER
        for effect in effects if dialogue is self._dialogue else ():
            self._turns.note(effect)
            if isinstance(effect, Command | Claim):
                self._turns.controlling(True)
            match effect:
                case Say(tone=Tone.SUMMARY) if not guiding:
                    self._last_words = effect
                case Say():
                    self._speak(effect.tone, effect.text, effect.id)
                case Retract():
                    self._retractions.publish(msg.Retraction(ids=list(effect.ids), at_once=effect.at_once))
                case Reply():
                    request = srv.Answer.Request(question_id=effect.question_id, yes=effect.yes)
                    self._answer.send(request, self._on_response)
                case Claim():
                    self._correct.send(srv.Correct.Request(step=effect.step, count=effect.count), self._on_response)
                case Command(intent=Intent.CORRECT):
                    self._correct.send(srv.Correct.Request(), self._on_response)
                case Command(intent=Intent.RESTART) if self._procedure and over:
                    self._starting.start(self._procedure.path)
                case Command():
                    visit = dialogue.context.state.visit if effect.intent in (Intent.NEXT, Intent.SKIP) else 0
                    scope = srv.Control.Request(run_id=self._run_id, visit=visit)
                    self._controls[effect.intent].send(scope, self._on_response)
                case Understand():
                    self._questions.understand(dialogue, effect)
                case Query():
                    self._questions.ask(dialogue, effect, self._run_id)

    def _on_response(self, response: Any) -> None:
        """What succeeds is told of through its event."""
        if self._dialogue and (response is None or response.code != response.OK):
            text = response.message if response else "The task model does not answer."
            self._apply(self._dialogue, self._dialogue.notify(text))
            self._turns.controlling(False)

    def _speak(self, tone: Tone, text: str, speech_id: int = 0) -> None:
        message = msg.Speech(id=speech_id or next(IDS), run_id=self._run_id, revision=self._state.revision, text=text)
        message.header.stamp, message.kind = self.get_clock().now().to_msg(), getattr(msg.Speech, tone.name)
        self._speech.publish(message)
        self.get_logger().info(printable(text))


def main() -> None:
    run_node(AgentNode)
