"""The study node: plays the simulated user in one trial through the live graph, and records what happens.

Publishes   dialogue/utterance
Subscribes  camera/status, proposer/candidates, task/events, verifier/verdicts, dialogue/speech, /diagnostics
Calls       task/answer
"""

import math
import time
import uuid
from collections import deque
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

import psutil
from diagnostic_msgs.msg import DiagnosticArray

from procagent.bringup.graph import OFF, GraphOptions, describe_graph
from procagent.bringup.preflight import prepare
from procagent.evaluation.scoring.trial import Answered, Trial
from procagent.evaluation.study.cases import Case
from procagent.evaluation.study.offline_trial import Conditions
from procagent.evaluation.study.questions import Timetable
from procagent.evaluation.study.setups import Setup
from procagent.evaluation.study.simulated import SimulatedUser
from procagent_fsm.nodes.convert import to_event, to_observation
from procagent_msgs.msg import CameraStatus, Candidates, Speech, TaskEvent, Utterance, Verdict
from procagent_msgs.srv import Answer
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop
from procagent_runtime.ros.stamps import to_seconds

from .launcher import run_graph

MEASURE_EVERY_S = 3.0
LONGEST_ANSWER_S = 120.0
QUIET_S = 3.0  # after a sentence, before the next question


class StudyNode(BaseNode):
    """Asks the questions that are `due`, with `answers` also answers the task model's, and fills in `trial`."""

    def __init__(self, case: Case, answers: bool, due: Timetable) -> None:
        super().__init__("study")
        self._procedure, self._user, self._answers = case.task.procedure, SimulatedUser(case.truth), answers
        self._due, self.trial = deque(due), Trial()
        self._origin_s: float | None = None
        self._asked_s = self._free_s = self._waited_s = 0.0
        self._scored_while_waiting = 0
        self._scored_s = self._longest_gap_s = 0.0  # when a frame was last scored; and between two, during an answer
        self._samples: dict[str, list[float]] = {}
        self._memory, self._ended_s = 0, math.inf
        self._replies = self.create_client(Answer, names.ANSWER)
        self._utterances = self.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        self.create_subscription(Candidates, names.CANDIDATES, self._on_candidates, qos.EVENTS)
        self.create_subscription(TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self.create_subscription(Verdict, names.VERDICTS, self._on_verdict, qos.EVENTS)
        self.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        self.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)
        self.create_timer(MEASURE_EVERY_S, self._measure)

    def costs(self) -> dict[str, float]:
        """The graph's mean rates and CPU, and its peak memory."""
        found = {name: fmean(values) for name, values in self._samples.items()} | {"memory_gb": self._memory / 1e9}
        found["cores"] = sum(found.pop(name) for name in list(found) if name.endswith("cpu_percent")) / 100
        open_s = self._playing_since_question_s() if self._is_waiting else 0.0
        if (waited_s := self._waited_s + open_s) > 1:
            found["scored_while_answering_hz"] = self._scored_while_waiting / waited_s
            found |= {"answering_s": waited_s, "longest_gap_while_answering_s": self._longest_gap_s}
        return found

    @property
    def _is_waiting(self) -> bool:
        return bool(self.trial.answers) and self.trial.answers[-1].response_s is None

    def _playing_since_question_s(self) -> float:
        return max(0.0, min(time.monotonic(), self._ended_s) - self._asked_s)

    def _note_gap(self) -> None:
        """Counts the time since the last scored frame, if a model has been answering in any part of it."""
        answered = self.trial.answers[-1] if self.trial.answers else None
        if answered and (answered.response_s is None or self._asked_s + answered.response_s > self._scored_s):
            self._longest_gap_s = max(self._longest_gap_s, min(time.monotonic(), self._ended_s) - self._scored_s)

    def _on_camera(self, message: CameraStatus) -> None:
        if message.status == CameraStatus.ENDED:
            self._ended_s = time.monotonic()
            self._note_gap()
        if message.status != CameraStatus.WAITING:
            self._origin_s = to_seconds(message.origin)

    def _on_candidates(self, message: Candidates) -> None:
        observation = to_observation(message, self._procedure)
        self._origin_s = observation.t_s if self._origin_s is None else self._origin_s
        self.trial.see(observation, self._origin_s)
        t_s, now_s = self.trial.length_s, time.monotonic()
        if self._is_waiting:
            self._scored_while_waiting += 1
        self._note_gap()
        self._scored_s = now_s
        if self._answers and (reply := self._user.reply(t_s)):
            self._replies.call_async(Answer.Request(question_id=reply[0], yes=reply[1]))
        if self._due and self._due[0][0] <= t_s and now_s > self._free_s:
            self.trial.answers.append(asked := Answered(self._due.popleft()[1], t_s))
            self._asked_s, self._free_s = now_s, now_s + LONGEST_ANSWER_S
            self._utterances.publish(Utterance(text=asked.question.text))

    def _on_event(self, message: TaskEvent) -> None:
        event = to_event(message)
        event = replace(event, state=replace(event.state, t_s=max(0.0, event.state.t_s - (self._origin_s or 0.0))))
        self.trial.events.append(event)
        self._user.hear(event)

    def _on_verdict(self, _: Verdict) -> None:
        self.trial.checks += 1

    def _on_speech(self, message: Speech) -> None:
        if message.kind == Speech.FAILURE:
            raise InputError(message.text)
        if message.kind == Speech.SUMMARY:
            raise Stop(0)
        if message.kind == Speech.ANSWER and self.trial.answers:
            answered, now_s = self.trial.answers[-1], time.monotonic()
            if answered.response_s is None:
                answered.response_s = now_s - self._asked_s
                self._waited_s += self._playing_since_question_s()
            answered.text, self._free_s = f"{answered.text} {message.text}".strip(), now_s + QUIET_S

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        # Rates are over the last seconds, so the first ones are left out, and those after the recording's end.
        if self.trial.length_s <= 2 * MEASURE_EVERY_S or self._ended_s != math.inf:
            return
        for status in message.status:
            if status.hardware_id != self.get_namespace():
                continue
            node = status.name.rpartition("/")[2]
            for one in status.values:
                rate = node in ("camera", "proposer") and one.key in ("frame_rate_hz", "lag_s")
                if rate or node == "jetson" or one.key == "cpu_percent":
                    self._samples.setdefault(f"{node}_{one.key}", []).append(float(one.value))

    def _measure(self) -> None:
        with suppress(psutil.Error):
            graph = [psutil.Process(), *psutil.Process().children(recursive=True)]
            self._memory = max(self._memory, sum(process.memory_full_info().pss for process in graph))


def play_live(case: Case, setup: Setup, conditions: Conditions, due: Timetable, **devices: str) -> Trial:
    """Runs one trial through the live graph. With no `devices`, the graph has no speech and no console."""
    assert isinstance(case.given, Source)
    source, quiet = case.given, dict.fromkeys(("microphone", "loudspeaker", "console"), OFF) | devices
    options = GraphOptions(str(case.task.path), "", source.video, source.bag, source.topic, setup.profile_name)
    options = replace(
        options, strictness=conditions.strictness, allow_draft=True, is_trial=True, console=quiet["console"]
    )
    options = prepare(replace(options, microphone=quiet["microphone"], loudspeaker=quiet["loudspeaker"]))
    namespace = f"study_{uuid.uuid4().hex[:8]}"
    status, node = run_graph(describe_graph(options), namespace, lambda: StudyNode(case, conditions.user, due))
    if status > 128:
        raise KeyboardInterrupt
    if status:
        raise ModelError(f"the graph stopped during {case.name}")
    node.trial.costs, node.trial.length_s = node.costs(), max(node.trial.length_s, case.length_s)
    return node.trial
