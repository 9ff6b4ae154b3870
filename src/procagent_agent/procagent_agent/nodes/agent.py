"""The agent node: starts the run, asks before calling anything a mistake, and answers questions.

Publishes   dialogue/speech, dialogue/likely_speech, dialogue/citations, dialogue/retractions, dialogue/turns,
            dialogue/trouble
Subscribes  dialogue/utterance, task/procedure, task/state, task/events, task/timers, listener/status,
            speaker/status, camera/status, participant/left, capture/status, task/record, archive/status
Serves      agent/observe, dialogue/tell, dialogue/acknowledge
Calls       task/run (action), task/answer, task/correct, task/give_value, task/take_back, task/set_timer,
            verifier/describe,
            task/next, task/skip, task/undo, task/pause, task/resume, task/restart, task/stop
Parameters  autostart, has_verifier, large_models, plays, profile
"""

import time
from functools import partial
from typing import Any

from std_msgs.msg import Empty

from procagent_agent.dialogue import recovery
from procagent_agent.dialogue.attention import Attention
from procagent_agent.dialogue.effects import (
    Act,
    Command,
    Effect,
    Heard,
    Query,
    Question,
    Reply,
    Retract,
    Say,
    Tone,
    Trouble,
    Understand,
)
from procagent_agent.dialogue.guide_dialogue import GuideDialogue
from procagent_agent.dialogue.guide_turns import GuideTurns, Turn
from procagent_agent.dialogue.last_words import LastWords
from procagent_agent.dialogue.recovery import Recovery, RunReport
from procagent_agent.dialogue.spoken_lines import IDS
from procagent_agent.dialogue.task_dialogue import LONGEST_UTTERANCE, Dialogue
from procagent_agent.dialogue.trouble import trouble_without_a_run
from procagent_agent.routing.intents import Intent, Route
from procagent_fsm.model.events import Kind
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.nodes.convert import to_countdowns, to_event, to_procedure
from procagent_msgs import msg
from procagent_runtime.capture_commands import capture_command
from procagent_runtime.io.text import printable
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.devices import DeviceWatch
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node

from .controls import Controls
from .convert import to_heard, to_report, turn_message
from .likely_speech import LikelySpeech
from .model_workers import ModelWorkers
from .observe_service import ObserveService
from .record_notes import RecordNotes
from .run_client import RunClient
from .tell_service import TellService
from .trouble_topic import TroubleTopic

SETTLING_S = 0.15  # an act's events come on a topic, so they may be a little later than its response
CONTROL_EFFECTS = (Kind.STEP_ENTERED, Kind.ENDED, Kind.PAUSED, Kind.RESUMED)  # in a guide, each control ends in one


class AgentNode(BaseNode):
    """Feeds messages to the dialogue and to the recovery policy, and turns their effects into messages."""

    def __init__(self) -> None:
        super().__init__("agent")
        profile = self.profile()
        self._workers, self._listening = ModelWorkers(self, profile, self._apply), profile.listener
        self._record, self._journal_problem = RecordNotes(self, self._note_disk), ""
        self._trouble = TroubleTopic(self, self._on_call_seen, self._record.trouble)
        self._acted_s: float | None = None  # when the task model took the last act
        self._said_id = self._spoken_id = 0  # of the newest speech, and of the newest that the speaker is done with
        autostart = self.switch("autostart", True, "Start the task model's task once the models are loaded")
        self._recovery, self._last_words = Recovery(autostart), LastWords()
        self._turns = GuideTurns(self._take, self._publish_turn)
        ObserveService(self, self._workers, self._dialogue_of)
        TellService(self)
        self._procedure: msg.Procedure | None = None
        self._dialogue: Dialogue | None = None
        self._capture: msg.CaptureStatus | None = None
        self._speech = self.create_publisher(msg.Speech, names.SPEECH, qos.TRANSCRIPT)
        self._citations = self.create_publisher(msg.Citation, names.CITATIONS, qos.TRANSCRIPT)
        self._retractions = self.create_publisher(msg.Retraction, names.RETRACTIONS, qos.EVENTS)
        self._turn_records = self.create_publisher(msg.Turn, names.TURNS, qos.EVENTS)
        self._likely_speech = LikelySpeech(self)
        self._controls = Controls(self, self._on_response)
        self._runs = RunClient(self, self._on_run_failed)
        self.create_subscription(msg.Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self.create_subscription(msg.TaskState, names.STATE, self._on_state, qos.LATCHED)
        self.create_subscription(msg.TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self.create_subscription(msg.Timers, names.TIMERS, self._on_timers, qos.LATCHED)
        self.create_subscription(msg.Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_subscription(Empty, names.LEFT, self._on_left, qos.EVENTS)
        self.create_subscription(msg.CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)
        self.create_subscription(msg.SpeakerStatus, names.SPEAKER_STATUS, self._on_speaker, qos.LATCHED)
        self._devices = DeviceWatch(self, self._notify, self._on_voice_back)
        if not self._workers.has_large_models:
            self._devices.note("install", sentence("recovery.verifier_not_installed"), "")
        self.create_timer(0.1, self._on_tick)

    def _on_tick(self) -> None:
        if self._recovery.is_idle and self._workers.ready and self._runs.ready and not self._devices.loading:
            self._start_or_offer()
        self._join_run()
        self._devices.note("model", *recovery.language_model_outage(self._workers.model.failing))
        if self._dialogue and self._acted_s is not None and time.monotonic() - self._acted_s >= SETTLING_S:
            self._acted_s = None
            self._apply(self._dialogue, self._dialogue.on_acted())
        self._advance()
        if self._dialogue and not self._recovery.latest.is_over:
            self._likely_speech.update(self._dialogue, self._recovery.run_id)
        if summary := self._last_words.release(self._dialogue, self._workers.routing):
            self._speak(summary.tone, summary.text)

    def _start_or_offer(self) -> None:
        """With no run, the task is started. A guide that does not start by itself is offered instead."""
        source = self._procedure
        if self._recovery.should_start(time.monotonic()):
            self._runs.start()
        elif source and not (self._recovery.starts_by_itself or self._dialogue or source.run_id):
            procedure = to_procedure(source)
            dialogue = GuideDialogue.before_replay(procedure, self._attention(procedure), self._trouble.troubles)
            self._open(dialogue, dialogue.start("", *self._devices.outages.problems))

    def _attention(self, procedure: Procedure) -> Attention:
        return Attention(procedure, self._listening.wake_word, self._listening.push_to_talk)

    def _on_run_failed(self, message: str) -> None:
        self._recovery.on_start_failed()
        self._speak(Tone.FAILURE, message)

    def _open(self, dialogue: Dialogue, opening: list[Effect]) -> None:
        if self._dialogue:
            self._apply(self._dialogue, self._dialogue.take_turn())
        self._dialogue = dialogue
        self._apply(dialogue, opening)
        self._turns.controlling(False)

    def _dialogue_of(self, run_id: str) -> Dialogue | None:
        return self._dialogue if run_id == self._recovery.run_id else None

    def _publish_turn(self, turn: Turn) -> None:
        message = turn_message(turn)
        message.header.stamp = self.get_clock().now().to_msg()
        self._turn_records.publish(message)

    def _advance(self) -> None:
        self._turns.advance(self._workers.routing, bool(self._dialogue and self._dialogue.query))

    @property
    def _capturing(self) -> bool:
        return self._capture is not None and self._capture.status == msg.CaptureStatus.RECORDING

    def _notify(self, text: str) -> None:
        if self._dialogue and not self._capturing:
            self._apply(self._dialogue, self._dialogue.notify(text))

    def _on_call_seen(self, text: str) -> None:
        if self._dialogue:
            self._apply(self._dialogue, self._dialogue.on_call_seen())
        self._speak(Tone.NOTICE, text)

    def _on_voice_back(self, spoken_id: int) -> None:
        if self._dialogue and not self._capturing:
            self._apply(self._dialogue, self._dialogue.on_voice_back(spoken_id))

    def _on_procedure(self, message: msg.Procedure) -> None:
        self._procedure = message
        if not message.run_id:  # a guide that waits to be started
            self._workers.prepare_to_judge()
        self._join_run()

    def _on_state(self, message: msg.TaskState) -> None:
        # Not from an event's state, which may be older and would tell of an outage that is over.
        self._devices.note("verifier", *recovery.verifier_outage(message.verifier_failing))
        self._journal_problem = message.journal_problem
        self._note_disk()
        self._follow(to_report(message))

    def _note_disk(self) -> None:
        problems = (self._journal_problem, self._record.record_problem, self._record.media_problem)
        problem, back = recovery.disk_outage(*problems)
        # A problem with pictures ends with its run, which is no news of the disk.
        self._devices.note("disk", problem, "" if self._recovery.latest.is_over else back)

    def _follow(self, report: RunReport) -> None:
        if self._recovery.shows_loss(report):
            self._drop_run()
        self._recovery.on_report(report)
        if self._dialogue and self._recovery.follows(report):
            self._apply(self._dialogue, self._dialogue.on_state(report.state))
        self._join_run()

    def _drop_run(self) -> None:
        if self._dialogue and (notice := self._recovery.loss_notice()):
            self._apply(self._dialogue, self._dialogue.take_turn())
            self._speak(Tone.NOTICE, notice)
        self._dialogue = None
        self._recovery.forget_run()

    def _join_run(self) -> None:
        source, can_converse = self._procedure, self._workers.understands and not self._devices.loading
        if not (source and self._recovery.join(source.run_id, can_converse)):
            return
        self._last_words.held = None
        procedure, state = to_procedure(source), self._recovery.latest.state
        attention, troubles = self._attention(procedure), self._trouble.troubles
        dialogue: Dialogue
        if procedure.needs_language_model:
            self._workers.prepare_to_judge()
        if procedure.guide:
            dialogue = GuideDialogue(procedure, state, True, time.time, attention, troubles)
        else:
            usual_s = {step.id: step.usual_s for step in source.steps}
            dialogue = Dialogue(procedure, state, usual_s, time.time, attention, troubles)
            self._workers.study(dialogue, procedure, source.notes_paths)
        problems = self._devices.outages.problems
        self._open(dialogue, self._recovery.opening(dialogue, source.warning, problems, self.now_s(), self._capturing))

    def _on_event(self, message: msg.TaskEvent) -> None:
        report = to_report(message.state)
        self._follow(report)
        if self._dialogue and self._recovery.follows(report):
            event = to_event(message)
            self._apply(self._dialogue, self._dialogue.on_event(event))
            if event.kind in CONTROL_EFFECTS:
                self._turns.controlling(False)

    def _on_timers(self, message: msg.Timers) -> None:
        if dialogue := self._dialogue_of(message.run_id):
            dialogue.context.countdowns = to_countdowns(message)

    def _on_speaker(self, status: msg.SpeakerStatus) -> None:
        self._spoken_id = status.finished_id

    def _on_capture(self, status: msg.CaptureStatus) -> None:
        self._capture = status

    def _on_utterance(self, message: msg.Utterance) -> None:
        if self._capture and capture_command(message.text.strip()):
            return  # it is meant for the capture node
        if self._dialogue and not self._capturing:
            heard = to_heard(message, 0 < self._spoken_id < self._said_id)
            if isinstance(self._dialogue, GuideDialogue):
                self._turns.add(heard, partial(self._notify, sentence("conversation.flooded")))
                self._advance()
            else:
                self._take(heard)
        elif self._workers.understands:
            self._workers.route(message.text[:LONGEST_UTTERANCE], partial(self._without_a_run, message))
        else:
            self._without_a_run(message, Route(Intent.ASIDE))

    def _without_a_run(self, message: msg.Utterance, route: Route) -> None:
        """Someone can be hurt between runs too, and while they show a procedure."""
        heard = Heard(message.text[:LONGEST_UTTERANCE], spoken=message.spoken, indistinct=message.indistinct)
        calls, text = trouble_without_a_run(self._trouble.troubles, heard, route, self._capturing)
        for call in calls:
            self._trouble.publish(call, "")
        if text:
            self._speak(Tone.GUIDANCE, text)
        elif not (message.spoken or self._capturing):
            self._speak(Tone.NOTICE, self._recovery.reply_without_a_run())

    def _take(self, heard: Heard) -> None:
        if self._dialogue:
            self._apply(self._dialogue, self._dialogue.on_utterance(heard))

    def _on_left(self, _: Empty) -> None:
        if isinstance(self._dialogue, GuideDialogue):
            self._turns.clear()
            self._apply(self._dialogue, self._dialogue.depart())

    def _apply(self, dialogue: Dialogue, effects: list[Effect]) -> None:
        """Carries out a dialogue's effects, unless another dialogue has replaced it."""
        guiding = isinstance(dialogue, GuideDialogue)
        over = not dialogue.active if isinstance(dialogue, GuideDialogue) else self._recovery.latest.is_over
        for effect in effects if dialogue is self._dialogue else ():
            self._turns.note(effect)
            if isinstance(effect, Act):
                self._turns.controlling(True)
            match effect:
                case Say(tone=Tone.SUMMARY) if not guiding:
                    self._last_words.held = effect
                case Say():
                    if effect.source:
                        self._citations.publish(msg.Citation(speech_id=effect.id, source=effect.source))
                    self._speak(effect.tone, effect.text, effect.id)
                case Retract():
                    self._retractions.publish(msg.Retraction(ids=list(effect.ids), at_once=effect.at_once))
                case Command(intent=Intent.RESTART) if self._procedure and over:
                    self._runs.start(self._procedure.path)
                case _ if isinstance(effect, Act | Reply):
                    self._acted_s = None
                    self._controls.send(effect, self._recovery.run_id, dialogue.context.state.visit)
                case Trouble():
                    self._trouble.publish(effect, self._recovery.run_id)
                case Question():
                    self._record.question(self._recovery.run_id, effect)
                case Understand():
                    self._workers.understand(dialogue, effect)
                case Query():
                    self._workers.ask(dialogue, effect, self._recovery.run_id)

    def _on_response(self, response: Any) -> None:
        """Says why a request failed. One that succeeds is announced through its event."""
        if response is not None and response.code == response.OK:
            self._acted_s = time.monotonic()
        elif self._dialogue:
            text = response.message if response else sentence("recovery.task_model_silent")
            self._apply(self._dialogue, self._dialogue.on_acted(text))
            self._turns.controlling(False)

    def _speak(self, tone: Tone, text: str, speech_id: int = 0) -> None:
        run_id, revision = self._recovery.run_id, self._recovery.latest.state.revision
        message = msg.Speech(id=speech_id or next(IDS), run_id=run_id, revision=revision, text=text)
        message.header.stamp, message.kind = self.get_clock().now().to_msg(), getattr(msg.Speech, tone.name)
        self._speech.publish(message)
        self._said_id = message.id
        self.get_logger().info(printable(text))


def main() -> None:
    run_node(AgentNode)
