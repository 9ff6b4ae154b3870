"""Keeps a `Scene` up to date from the graph's topics."""

import time
from collections import deque
from collections.abc import Callable

from procagent_console.views.scene import Remark, Scene, Speaker, Status
from procagent_fsm.model.events import OWN_QUESTION_S
from procagent_fsm.nodes.convert import to_countdowns, to_observation, to_procedure, to_state
from procagent_msgs.msg import Candidates, Procedure, Reading, Retraction, Speech, TaskState, Timers, Utterance, Verdict
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.stamps import to_seconds

from .citations import Citations
from .keyboard import SCRIPTED

STATUSES: dict[int, Status] = {
    TaskState.IDLE: "idle",
    TaskState.STARTING: "starting",
    TaskState.RUNNING: "running",
    TaskState.FINISHED: "finished",
}
KINDS = {Speech.QUESTION: "question", Speech.WARNING: "warning", Speech.FAILURE: "failure", Speech.GUIDANCE: "guidance"}


class SceneSubscriber:
    """The part of the viewer and the console nodes that follows the run.

    Subscribes  task/procedure, task/state, task/timers, proposer/candidates, verifier/verdicts, verifier/readings,
                dialogue/speech, dialogue/citations, dialogue/retractions, dialogue/utterance
    """

    def __init__(self, node: BaseNode, on_run: Callable[[], object], on_line: Callable[[], object]) -> None:
        """`on_run` is called when the procedure or its state changes, and `on_line` when something is said."""
        self.scene, self.source = Scene(), Procedure()
        self._on_run, self._on_line = on_run, on_line
        self._state = TaskState()
        self._citations, self._now_s = Citations(node), node.now_s
        self._question: Speech | None = None
        self._advice: Speech | None = None
        self._lapses_s, self._retracted = 0.0, deque[int](maxlen=200)
        node.create_timer(0.5, self._on_tick)
        self.scored_s: float | None = None  # the stamp of this run's first scored frame
        self.read_s: float | None = None  # and that of the last frame that was read
        node.create_subscription(Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        node.create_subscription(TaskState, names.STATE, self._on_state, qos.LATCHED)
        node.create_subscription(Timers, names.TIMERS, self._on_timers, qos.LATCHED)
        node.create_subscription(Candidates, names.CANDIDATES, self._on_candidates, qos.EVENTS)
        node.create_subscription(Verdict, names.VERDICTS, self._on_verdict, qos.EVENTS)
        node.create_subscription(Reading, names.READINGS, self._on_reading, qos.EVENTS)
        node.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        node.create_subscription(Retraction, names.RETRACTIONS, self._on_retraction, qos.EVENTS)
        node.create_subscription(Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)

    def _on_procedure(self, message: Procedure) -> None:
        self.source, self.scored_s, self.read_s = message, None, None
        self.scene.begin(to_procedure(message))
        self._on_state(self._state)

    def _on_state(self, message: TaskState) -> None:
        # A run's procedure and its first state may arrive in either order.
        closed = self._state.question_id and not message.question_id
        if closed or (message.status != TaskState.RUNNING and message.status != self._state.status):
            self._question = None
        if any(not one.put_right for one in self._state.mistakes) and all(one.put_right for one in message.mistakes):
            self._advice = None
        self._state, current = message, message.run_id == self.source.run_id
        self.scene.status = STATUSES[message.status] if current or message.status == TaskState.IDLE else "starting"
        self.scene.state = to_state(message) if current and message.run_id else None
        self._follow_remarks()
        self._on_run()

    def _follow_remarks(self) -> bool:
        """Shows the question and the advice only while they hold. Returns whether that has changed anything."""
        scene, state = self.scene, self._state
        before, scene.question, scene.advice = (scene.question, scene.advice), None, None
        if asked := self._question:
            # The task model's question stays open while the person asks something else.
            is_own_and_open = asked.id not in self._retracted and time.monotonic() < self._lapses_s
            if asked.run_id in ("", state.run_id) and (state.question_id or is_own_and_open):
                scene.question = Remark(asked.id, asked.text)
            else:
                self._question = None
        if (advice := self._advice) and (advice.run_id, TaskState.RUNNING) == (state.run_id, state.status):
            is_unmended = any(one.missing and not one.put_right for one in state.mistakes)
            if is_unmended or advice.id not in self._retracted:
                scene.advice = Remark(advice.id, advice.text)
        return before != (scene.question, scene.advice)

    def _on_tick(self) -> None:
        if self._follow_remarks():
            self._on_line()

    def _on_timers(self, message: Timers) -> None:
        self.scene.countdowns = to_countdowns(message) if message.run_id == self.source.run_id else ()
        self._on_run()

    def _on_candidates(self, message: Candidates) -> None:
        if (procedure := self.scene.procedure) and message.run_id == self.source.run_id:
            seen = to_observation(message, procedure)
            self.scored_s = seen.t_s if self.scored_s is None else self.scored_s
            self.scene.scores = dict.fromkeys((step.id for step in procedure.steps if not step.evidence), 0.0)
            for step, score in zip(procedure.label_steps, seen.scores, strict=False):
                if procedure.ids[step] in self.scene.scores:
                    self.scene.scores[procedure.ids[step]] += score

    def _on_verdict(self, message: Verdict) -> None:
        self.scene.verdict = f"{message.step}, {message.probability:.0%}"

    def _on_reading(self, message: Reading) -> None:
        self.scene.verdict, self.read_s = message.answer, to_seconds(message.header.stamp)

    def _on_speech(self, message: Speech) -> None:
        stamp_s = to_seconds(message.header.stamp)
        self.scene.add("agent", message.text, KINDS.get(message.kind, ""), self._citations.of(message.id), stamp_s)
        if message.kind == Speech.QUESTION:
            # A console that has started again is sent questions from long ago.
            age_s = max(0.0, self._now_s() - stamp_s)
            self._question, self._lapses_s = message, time.monotonic() + OWN_QUESTION_S - age_s
        elif message.kind == Speech.GUIDANCE:
            self._advice = message
        self._follow_remarks()
        self._on_line()

    def _on_retraction(self, message: Retraction) -> None:
        self._retracted.extend(message.ids)  # it may come before the speech that it retracts
        self._on_tick()

    def _on_utterance(self, message: Utterance) -> None:
        if not message.indistinct:
            who: Speaker = "script" if message.header.frame_id == SCRIPTED else "person"
            self.scene.add(who, message.text, stamp_s=to_seconds(message.header.stamp))
            self._on_line()
