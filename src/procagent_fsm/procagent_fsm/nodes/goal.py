"""The goal of the task/run action: a run, and the client that waits for its result."""

import uuid
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from rclpy.task import Future

from procagent_fsm.engine.journal import RunHeader
from procagent_fsm.engine.run import Run
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import DONE, State
from procagent_msgs.action import RunProcedure
from procagent_runtime.io.text import listed
from procagent_runtime.language import sentence

from . import convert

Result: TypeAlias = RunProcedure.Result


@dataclass
class Goal:
    """A run as the node holds it. After a recovery it has no client, until one sends the goal again."""

    task: Task
    run: Run
    header: RunHeader = field(default_factory=lambda: RunHeader(uuid.uuid4().hex[:12]))
    client: tuple[Any, Future] | None = None  # its handle, and the result that it waits for
    published: object = None
    heard_s: float = 0.0  # when the proposer or the camera last spoke, on the monotonic clock
    origin_s: float | None = None  # the stamp of a recording's start
    source_ended: bool = False

    @property
    def id(self) -> str:
        return self.header.run_id

    @property
    def cancelled(self) -> bool:
        return bool(self.client and self.client[0].is_cancel_requested)

    def give_feedback(self, state: State) -> None:
        if self.client:
            done = sum(min(step.done, step.required) for step in state.steps)
            required = sum(step.required for step in state.steps)
            feedback = RunProcedure.Feedback(phase=state.phase, in_hand=state.in_hand, done=done, required=required)
            self.client[0].publish_feedback(feedback)

    def give_result(self, failure: str) -> None:
        """Complete the action. `failure` is the message for a run that has no outcome."""
        if not self.client:
            return
        (handle, waiting), outcome = self.client, self.run.outcome
        result = Result(code=Result.FAILED, message=failure, run_id=self.id)
        if outcome:
            result.report = [convert.record_message(record) for record in outcome.report]
            result.done = [record.step for record in outcome.report if record.basis in DONE]
            result.missed, result.out_of_order = list(outcome.missed), list(outcome.out_of_order)
            if self.cancelled:
                result.code, result.message = Result.CANCELLED, sentence("run_notices.cancelled")
            elif outcome.missed:
                result.code = Result.INCOMPLETE
                result.message = sentence("run_notices.incomplete", steps=listed(outcome.missed))
            elif outcome.late:
                result.code, result.message = (
                    Result.INCOMPLETE,
                    sentence("run_notices.late", steps=listed(outcome.late)),
                )
            else:
                result.code, result.message = Result.COMPLETED, sentence("run_notices.completed")
        if result.code == Result.CANCELLED:
            handle.canceled()
        elif result.code == Result.FAILED:
            handle.abort()
        else:
            handle.succeed()
        waiting.set_result(result)
