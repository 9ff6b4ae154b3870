"""The task_model node: runs one procedure at a time, as an action.

Action      task/run
Services    task/answer, task/correct, task/give_value, task/take_back, task/set_timer, task/identify,
            task/next, task/skip, task/undo, task/pause, task/resume, task/restart, task/stop
Publishes   task/procedure, task/state, task/events, task/gate, task/timers, task/record
Subscribes  proposer/candidates, proposer/scene, proposer/status, camera/status, /diagnostics,
            the topics that a task names
Calls       verifier/verify, verifier/read, agent/observe
Parameters  task, guides, allow_draft, tracker, strictness (can be set while it runs), variant, camera_off, plays,
            operator, serial, keep, keeps_records, profile
"""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from transitions import Machine

from procagent_fsm.engine.journal import Journal
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event, Gate, Kind, State
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Value
from procagent_fsm.records.run_record import Entry
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import CameraStatus, Candidates, Procedure, ProposerStatus, Scene, TaskEvent, TaskState
from procagent_msgs.srv import Control
from procagent_runtime.errors import InputError
from procagent_runtime.host.claims import claim
from procagent_runtime.host.paths import journals_dir
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.requests import DISCOVERY_S
from procagent_runtime.ros.stamps import to_seconds

from . import convert
from .agent_watch import AgentWatch
from .bench_status import BenchStatus
from .controls import CONTROLS, Act
from .goal import Goal, Result
from .model_requests import ModelRequests
from .record_keeper import RecordKeeper
from .tool_topics import ToolTopics

# The goal's status, as task/state gives it. A run's own life cycle, within RUNNING, is in engine/life_cycle.py.
STATUS_TRANSITIONS = [
    ["start", ["IDLE", "FINISHED"], "STARTING"],
    ["watch", "STARTING", "RUNNING"],
    ["finish", ["STARTING", "RUNNING"], "FINISHED"],
]
DRAIN_S = 1.5  # after a recording's end, how long the proposer may be silent before it counts as done
LAST_LOOK_S = 15.0
LOADING_S = 60.0


class TaskModelNode(BaseNode):
    """Feeds messages to a `Run`, publishes its state and events, and keeps its journal and its record."""

    def __init__(self) -> None:
        super().__init__("task_model")
        self._claim = claim("task_model", self.get_namespace())
        profile = self._profile = self.profile()
        self._default_task = self.text("task", "", "What to run when a goal names nothing", "An id, a folder or a file")
        self._guides = self.text("guides", "", "Where guides are looked for by name", "A folder; empty: the profile's")
        self._allow_draft = self.switch("allow_draft", False, "Run a task or a guide that is not approved")
        self._variant = self.text("variant", "", "Choices that are made beforehand", "Options, joined by commas")
        self._camera_off = self.switch("camera_off", False, "Follow each task on the person's word")
        self._tracking = Tracking.of(
            profile,
            self.text("tracker", "", "How evidence becomes progress", "belief or vote; empty: the profile's"),
            self.number(
                "strictness", 0.5, "How readily it interrupts; at 0, hardly ever", 0.0, 1.0, self._on_strictness
            ),
        )
        self._pinned: Task | None = None
        task = self._load("") if self._default_task else None
        if task and task.procedure.guide:
            self._pinned = task  # what was approved at start is what runs, whatever happens to its file
        self._plays = self.text("plays", "", "What the camera plays, which has its own journal", "A path")
        station = f"{self.context.get_domain_id()}{self.get_namespace()}"
        self._record = RecordKeeper(self, profile.records, self._plays)
        unit = (self._record.first_serial,) if self._record.first_serial else ()  # another unit is never the same run
        self._journal = Journal(journals_dir(), (station, str(task.path) if task else "", self._plays, *unit))
        self._status: Any = Machine(states=["IDLE", "STARTING", "RUNNING", "FINISHED"], initial="IDLE")
        self._status.add_transitions(STATUS_TRANSITIONS)
        self._goal: Goal | None = None
        self._camera = CameraStatus(status=CameraStatus.WAITING)
        self._procedures = self.create_publisher(Procedure, names.PROCEDURE, qos.LATCHED)
        self._states = self.create_publisher(TaskState, names.STATE, qos.LATCHED)
        self._events = self.create_publisher(TaskEvent, names.EVENTS, qos.EVENTS)
        self._model_requests = ModelRequests(self, profile)
        self._tools, self._bench, self._agent = ToolTopics(self, self._on_signal), BenchStatus(self), AgentWatch(self)
        self.create_subscription(Candidates, names.CANDIDATES, self._on_candidates, qos.EVENTS)
        self.create_subscription(Scene, names.SCENE, self._on_scene, qos.LATCHED)
        self.create_subscription(ProposerStatus, names.PROPOSER_STATUS, self._on_proposer, qos.LATCHED)
        self.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        for name, (service_type, act) in CONTROLS.items():
            self._offer(service_type, name, act)
        self._server = ActionServer(
            self,
            RunProcedure,
            names.RUN,
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.create_timer(0.2, self._on_tick)
        self._started_s = time.monotonic()
        if recovered := self._recover():
            self._begin(*recovered)
            return
        self._record.flush()
        self._states.publish(TaskState(status=TaskState.IDLE))
        if self._pinned:
            self._procedures.publish(convert.procedure_message(self._pinned, ""))

    def concern(self) -> str:
        if self._journal.problem:
            return f"cannot write to {self._journal.path}: {self._journal.problem}"
        return f"cannot write the run's record: {self._record.problem}" if self._record.problem else ""

    def on_stop(self, interrupted: bool) -> None:
        self._record.interrupt()
        if interrupted and self._plays:
            self._journal.forget()  # whoever stops a recording expects it to start from the top

    def _on_strictness(self, strictness: float) -> None:
        self._tracking = replace(self._tracking, strictness=strictness)
        if self._goal:
            self._goal.run.set_strictness(strictness)

    def _load(self, name: str) -> Task:
        if self._pinned and name in ("", self._default_task, str(self._pinned.path)):
            return self._pinned
        task = load_task(name or self._default_task, self._guides or self._profile.replay.guides)
        if not self._allow_draft:
            task.require_approval()
        return task.without_camera() if self._camera_off else task

    async def _execute(self, handle: Any) -> Result:
        # Goals are accepted and then aborted, because a rejection cannot say why.
        try:
            task = self._load(handle.request.task)
        except InputError as error:
            handle.abort()
            return Result(code=Result.FAILED, message=str(error))
        goal = self._goal or Goal(task, self._new_run(task))
        if goal.client or goal.task.path != task.path:
            handle.abort()
            return Result(code=Result.BUSY, message=sentence("run_refusals.another_run"), run_id=goal.id)
        result = Future(executor=self.executor)
        goal.client = (handle, result)
        if goal is not self._goal:
            self._begin(goal)
        return await result

    def _new_run(self, task: Task) -> Run:
        trust, variants = task.trust(self._profile.verifier), self._variant.split(",")
        return Run(self._record.as_corrected(task), self._tracking, trust, variants=variants)

    def _recover(self) -> tuple[Goal, tuple[Entry, ...]] | None:
        """The journal's run, and those of its entries that may not have reached its record."""
        try:
            if not (stored := self._journal.read(self._profile.tracking.resume_within_s)):
                return None
            if self._record.is_closed(stored):
                self._journal.forget()
                return None
            task = self._load(stored.task)
            stored.restore(run := self._new_run(task), task)
        except InputError as error:
            self._journal.set_aside(error)
            return None
        return Goal(task, run, replace(stored.heading, recoveries=stored.heading.recoveries + 1)), stored.unrecorded

    def _begin(self, goal: Goal, unrecorded: tuple[Entry, ...] | None = None) -> None:
        self._goal = goal
        self._status.start()
        self._tools.open(goal.task.procedure)
        self._record.begin(goal, unrecorded)
        self._journal.write(goal.header, goal.task, goal.run, self._record.unrecorded)
        self._record.flush(at_once=True)
        self._procedures.publish(convert.procedure_message(goal.task, goal.id))
        if goal.task.procedure.needs_proposer or goal.header.recoveries:
            self._publish_state(goal)
        else:
            self._watch(goal)

    def _on_proposer(self, message: ProposerStatus) -> None:
        goal = self._goal
        if goal and message.run_id == goal.id and self._status.is_STARTING():
            if message.status == ProposerStatus.FAILED:
                self._fail(goal, message.message)
            elif message.status == ProposerStatus.READY:
                self._watch(goal)

    def _fail(self, goal: Goal, cause: str) -> None:
        """End a run whose proposer has failed. It leaves the journal, or it would fail again at every start."""
        if goal.header.recoveries:
            self._journal.set_aside(InputError(cause))
        else:
            self._journal.forget()
        self._record.end(cause)
        if self._default_task and not goal.client:
            raise InputError(cause)  # nobody else would say so
        self._finish(goal, cause)

    def _watch(self, goal: Goal) -> None:
        self._status.watch()
        goal.published = None
        if goal.header.recoveries:
            self._on_camera(self._camera)  # it may have played on, and will not say so again
        self._tick(goal)

    def _on_camera(self, message: CameraStatus) -> None:
        self._camera = message
        if self._goal and self._status.is_RUNNING():
            self._goal.source_ended, self._goal.heard_s = message.status == CameraStatus.ENDED, time.monotonic()
            if self._plays and message.status == CameraStatus.STREAMING:
                self._goal.origin_s = to_seconds(message.origin)

    def _on_scene(self, message: Scene) -> None:
        if self._goal and message.run_id == self._goal.id:
            self._goal.run.set_scene(message.familiar)

    def _on_candidates(self, message: Candidates) -> None:
        goal = self._goal
        if goal and message.run_id == goal.id:
            goal.heard_s = time.monotonic()
            observation = convert.to_observation(message, goal.task.procedure)
            self._apply(goal, goal.run.observe(observation))
            self.vitals.took("tracker", time.monotonic() - goal.heard_s)
            self.count_frame(observation.t_s)

    def _on_signal(self, topic: str, field: str, value: Value, age_s: float) -> None:
        if (
            (goal := self._goal)
            and self._status.is_RUNNING()
            and (events := goal.run.signal(topic, field, value, age_s))
        ):
            self._apply(goal, events)

    def _offer(self, service_type: Any, name: str, act: Act) -> None:
        def serve(request: Any, response: Any) -> Any:
            if not (self._goal and self._status.is_RUNNING()):
                response.code = response.NO_RUN
                response.message = (
                    sentence("run_refusals.still_starting") if self._goal else sentence("run_refusals.no_run")
                )
                return response
            if service_type is Control and not _is_meant_for(request, self._goal):
                response.code, response.message = response.REFUSED, sentence("run_refusals.step_changed")
                return response
            try:
                self._apply(self._goal, act(self._goal.run, request), by_person=True)
            except Refused as refusal:
                response.code, response.message = response.REFUSED, str(refusal)
            return response

        self.create_service(service_type, name, serve)

    def _on_tick(self) -> None:
        if self._goal is None:
            self._tools.open(None)  # here, since a run may end within the callback of one of them
        if not self._status.is_RUNNING():
            self._bench.show_gate("", Gate())
        if goal := self._goal:
            run, checking = goal.run, goal.run.state().checking
            # A timer needs no camera, and an answer about the last frames may be on its way.
            busy = run.check or (checking and checking.timer and not checking.complete)
            quiet_s = LAST_LOOK_S if run.request else DRAIN_S
            drained = goal.source_ended and not busy and time.monotonic() - goal.heard_s > quiet_s
            if goal.cancelled:
                self._apply(goal, run.stop())
            elif drained:
                self._apply(goal, run.end())
            elif self._status.is_RUNNING():
                self._tick(goal)
            elif not goal.task.procedure.needs_proposer and self._others_are_ready():
                self._watch(goal)

    def _others_are_ready(self) -> bool:
        """Whether a recovered run may go on. Its timer may have run out, and an event before discovery is lost."""
        return time.monotonic() - self._started_s > (
            LOADING_S if self._model_requests.verifier_is_loading else DISCOVERY_S
        )

    def _tick(self, goal: Goal) -> None:
        run = goal.run
        run.set_attended(self._agent.is_there)
        self._tools.follow()
        events = run.tick(self.now_s())
        for topic in (gate := run.gate()).topics:
            if problem := self._tools.problem(topic):
                events += run.signal_failed(topic, problem)
        self._bench.show_gate(goal.id, gate)
        self._apply(goal, events)

    def _apply(self, goal: Goal, events: list[Event], by_person: bool = False) -> None:
        if goal is not self._goal:
            return
        run, state = goal.run, goal.run.state()
        if goal.origin_s is not None:
            played_s = max(goal.header.played_s, state.t_s - goal.origin_s)
            goal.header = replace(goal.header, played_s=played_s)
        self._record.note(goal, events, by_person)
        if run.outcome:
            self._record.end()
        else:
            self._journal.write(goal.header, goal.task, run, self._record.unrecorded)
            self._record.flush()  # both before anyone is told
        if events:
            self._bench.show_gate(goal.id, run.gate())
        self._bench.show_timers(goal.id, run.countdowns())
        for event in events:
            status = TaskState.FINISHED if event.kind is Kind.ENDED else TaskState.RUNNING
            self._events.publish(convert.event_message(event, self._state_message(goal, event.state, status)))
        if run.outcome:
            self._finish(goal)
            self._journal.forget()
            return
        news = (replace(state, t_s=0.0), self._model_requests.verifier_failing, self._journal.problem)
        if events or news != goal.published:
            goal.published = news
            self._publish_state(goal)
        self._model_requests.send(run, goal.task.procedure, goal.id, partial(self._apply, goal))

    def _state_message(self, goal: Goal, state: State, status: int) -> TaskState:
        message = convert.state_message(state, goal.id, goal.task.procedure.id, status)
        message.recoveries, message.played_s = goal.header.recoveries, goal.header.played_s
        message.verifier_failing, message.journal_problem = self._model_requests.verifier_failing, self._journal.problem
        return message

    def _publish_state(self, goal: Goal) -> None:
        state = goal.run.state()
        self._states.publish(self._state_message(goal, state, getattr(TaskState, self._status.state)))
        goal.give_feedback(state)

    def _finish(self, goal: Goal, failure: str = "") -> None:
        self._status.finish()
        self._publish_state(goal)
        self._goal = None
        goal.give_result(failure)
        self.executor.wake()  # the suspended action callback is only looked at when the executor wakes


def _is_meant_for(request: Control.Request, goal: Goal) -> bool:
    return request.run_id in ("", goal.id) and request.visit in (0, goal.run.state().visit)


def main() -> None:
    run_node(TaskModelNode)
