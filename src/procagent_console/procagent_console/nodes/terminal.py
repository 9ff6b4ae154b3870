"""The terminal node: prints the run and sends each typed line to the agent.

Publishes   dialogue/utterance
Subscribes  dialogue/speech, dialogue/utterance, dialogue/trouble, task/procedure, task/state, task/events,
            camera/status, proposer/candidates, speaker/status, console/pages
"""

import time
from dataclasses import replace
from functools import partial

from std_msgs.msg import UInt32

from procagent_console.views.report import Report
from procagent_fsm.model.event_lines import TROUBLE_KINDS
from procagent_fsm.model.events import Event, Kind, State
from procagent_fsm.model.procedure import Procedure as Parsed
from procagent_fsm.nodes.convert import to_event, to_procedure, to_state
from procagent_msgs.msg import (
    CameraStatus,
    Candidates,
    Procedure,
    SpeakerStatus,
    Speech,
    TaskEvent,
    TaskState,
    Trouble,
    Utterance,
)
from procagent_runtime.errors import InputError
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop, run_node
from procagent_runtime.ros.stamps import to_seconds

from .citations import Citations
from .keyboard import Keyboard

SCRIPT_DELAY_S = 3.0
LAST_WORDS_S, UNSPOKEN_S = 30.0, 150.0


class TerminalNode(BaseNode):
    """Prints events and speech through a `Report`.

    With `one_run` it stops when that run ends. A `scripted_answer` is given to an alarm that nobody answers,
    unless a page of the console is open.
    """

    def __init__(self, report: Report, one_run: bool = False, scripted_answer: str = "") -> None:
        super().__init__("terminal")
        self._report, self._one_run, self._scripted_answer = report, one_run, scripted_answer
        self._procedure: Parsed | None = None
        self._state: State | None = None
        self._run_id = ""  # of the last state
        self._running = False
        self._end: Event | None = None
        self._ended_s = 0.0
        self._summary: tuple[int, float] | None = None  # its id, and when it came
        self._speaker = SpeakerStatus(status=SpeakerStatus.UNAVAILABLE)
        self._origin_s: float | None = None
        self._now_s = 0.0
        self._asked_s: float | None = None
        self._greeted = False
        self._keyboard, self._citations = Keyboard(self), Citations(self)
        self.create_subscription(Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self.create_subscription(TaskState, names.STATE, self._on_state, qos.LATCHED)
        self.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        self.create_subscription(Candidates, names.CANDIDATES, self._on_candidates, qos.EVENTS)
        self.create_subscription(TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        self.create_subscription(Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_subscription(Trouble, names.TROUBLE, self._on_trouble, qos.TRANSCRIPT)
        self.create_subscription(SpeakerStatus, names.SPEAKER_STATUS, self._on_speaker, qos.LATCHED)
        self._pages = UInt32()
        self.create_subscription(UInt32, names.OPEN_PAGES, partial(setattr, self, "_pages"), qos.LATCHED)
        self.create_timer(0.1, self._on_tick)

    def report_end(self) -> None:
        """Prints the run's last line. After an interruption, that is made from the last state."""
        if self._procedure and self._state and self._running:
            missing = tuple(step.id for step in self._state.steps if step.done < step.required)
            end = self._end or Event(Kind.ENDED, replace(self._state, t_s=self._now_s), missing=missing)
            self._report.event(self._procedure, end, self._origin_s or 0.0)
        self._end, self._summary, self._state, self._running = None, None, None, False

    def _follow_the_clock(self) -> None:
        """Takes the time from the node's clock if there is no proposer, and so no scored frames to tell it by."""
        if self._procedure and not self._procedure.needs_proposer:
            self._now_s = self.now_s()
            if not (self._greeted and self._origin_s):
                self._origin_s = self._now_s

    def _on_procedure(self, message: Procedure) -> None:
        self._procedure = to_procedure(message)
        # A restarted task model sends its run's procedure again, and the agent may speak before the next state comes.
        if message.run_id != self._run_id:
            self._state = None

    def _on_state(self, message: TaskState) -> None:
        if message.status == TaskState.RUNNING:
            self._state, self._run_id = to_state(message), message.run_id

    def _on_camera(self, message: CameraStatus) -> None:
        if message.status != CameraStatus.WAITING and not (self._procedure and not self._procedure.needs_proposer):
            self._origin_s = to_seconds(message.origin)

    def _on_candidates(self, message: Candidates) -> None:
        self._now_s = to_seconds(message.header.stamp)
        if self._origin_s is None:
            self._origin_s = self._now_s

    def _on_event(self, message: TaskEvent) -> None:
        event = to_event(message)
        self._follow_the_clock()
        self._state, self._running = event.state, True
        if event.kind is Kind.ALARM and self._scripted_answer:
            self._asked_s = self._now_s
        if event.kind is Kind.ENDED:
            self._end, self._ended_s = event, time.monotonic()
        elif self._procedure:
            self._report.event(self._procedure, event, self._origin_s or 0.0)

    def _on_speech(self, message: Speech) -> None:
        if message.kind == Speech.FAILURE and self._one_run:
            raise InputError(message.text)
        source = self._citations.of(message.id)
        self._report.utterance("agent", message.text, self._state, self._elapsed(self._now_s), source)
        self._running = self._greeted = True
        if message.kind == Speech.SUMMARY:
            self._summary = (message.id, time.monotonic())

    def _on_utterance(self, message: Utterance) -> None:
        if message.spoken and not message.indistinct:
            self._report.utterance("person", message.text, self._state, self._elapsed(self._now_s))

    def _on_trouble(self, message: Trouble) -> None:
        status = next(name for name in TROUBLE_KINDS if getattr(Trouble, name.upper()) == message.status)
        self._report.trouble(status, message.urgent, message.text, self._state, self._elapsed(self._now_s))

    def _on_speaker(self, message: SpeakerStatus) -> None:
        self._speaker = message

    def _on_tick(self) -> None:
        self._follow_the_clock()
        # Lines typed or piped in early wait until the agent is there, with a picture to ask about if it needs one.
        if self._now_s and self._greeted:
            for text in self._keyboard.lines():
                self._send(text, text)
        if self._asked_s is not None and self._state and not self._state.question_id:
            self._asked_s = None
        if self._asked_s is not None and (self._speaker.status == SpeakerStatus.SPEAKING or self._pages.data):
            self._asked_s = self._now_s
        if self._asked_s is not None and self._now_s - self._asked_s > SCRIPT_DELAY_S:
            self._send(self._scripted_answer, f"{self._scripted_answer} (scripted)", is_scripted=True)
        if self._end and self._is_all_said():
            self.report_end()
            if self._one_run:
                raise Stop(0)

    def _is_all_said(self) -> bool:
        if not self._summary:
            return time.monotonic() - self._ended_s > UNSPOKEN_S  # the agent has died
        speech_id, since_s = self._summary
        if not self._one_run or self._speaker.status == SpeakerStatus.UNAVAILABLE:
            return True
        return bool(self._speaker.finished_id >= speech_id) or time.monotonic() - since_s > LAST_WORDS_S

    def _send(self, text: str, shown: str, is_scripted: bool = False) -> None:
        self._asked_s = None
        self._report.utterance("person", shown, self._state, self._elapsed(self._now_s))
        self._keyboard.send(text, is_scripted)

    def _elapsed(self, stamp_s: float) -> float:
        return 0.0 if self._origin_s is None else max(0.0, stamp_s - self._origin_s)


def main() -> None:
    run_node(lambda: TerminalNode(Report("live", as_json=False)))
