"""Runs slow work off the executor's thread, and hands its results back to it."""

import itertools
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

import rclpy.task
from rclpy.node import Node

from procagent_runtime.errors import RestartRequested

from .node import BaseNode

Result = TypeVar("Result")
HUNG_AFTER, SOONEST_HUNG_S = 3, 30.0  # deadlines, since one job may call its model several times


class Mailbox:
    """A queue through which any thread can have a function called on the executor's thread."""

    def __init__(self, node: Node) -> None:
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._drain)
        node.create_timer(0.5, self._drain)  # Fast DDS can lose a trigger that comes just as a wait returns

    def post(self, call: Callable[[], object]) -> None:
        self._calls.put(call)
        try:
            self._wake.trigger()
        except Exception:  # the node is being destroyed; rclpy's error for that differs by distribution
            return

    def fail(self, error: Exception) -> None:
        """Raises an error on the executor's thread, where it ends the node."""
        failed: Future[None] = Future()
        failed.set_exception(error)
        self.post(failed.result)

    def _drain(self) -> None:
        while not self._calls.empty():
            self._calls.get()()


class Worker:
    """One thread with a bounded queue of jobs, shown on /diagnostics under `name`.

    Use it from the executor's thread only. A job that far outlasts `deadline_s` is stuck in native code, which only a
    new process mends, so the worker then requests a restart.
    """

    def __init__(
        self, node: BaseNode, name: str, capacity: int, background: bool = False, deadline_s: float = 0
    ) -> None:
        self._node, self._name, self._capacity = node, name, capacity
        self._started_s: float | None = None
        if deadline_s:
            node.create_timer(1.0, partial(self._watch, max(SOONEST_HUNG_S, HUNG_AFTER * deadline_s)))
        node.vitals.gauges[f"{name}_queue"] = lambda: self.pending
        self._mailbox = Mailbox(node)
        self._jobs: queue.PriorityQueue[tuple[bool, int, Callable[[], Any], Callable[[Future[Any]], object]]]
        self._jobs = queue.PriorityQueue()
        self._order = itertools.count()
        self.pending = 0
        threading.Thread(target=self._work, args=(background,), daemon=True).start()

    @property
    def full(self) -> bool:
        return self.pending >= self._capacity

    def submit(self, job: Callable[[], Result], then: Callable[[Future[Result]], object], urgent: bool = False) -> None:
        """Runs `job` on the thread, ahead of waiting ones if urgent, and then `then` on the executor."""

        def timed() -> Result:
            started_s = self._started_s = time.monotonic()
            try:
                return job()
            finally:
                self._started_s = None
                self._mailbox.post(partial(self._node.vitals.took, self._name, time.monotonic() - started_s))

        self._put(timed, then, urgent)

    def load(self, job: Callable[[], Result], then: Callable[[Future[Result]], object]) -> None:
        """Submits a job that loads a model. It shows as the node's state, and not among the model's times."""

        def loaded(outcome: Future[Result]) -> None:
            self._node.vitals.loading -= 1
            then(outcome)

        self._node.vitals.loading += 1
        self._put(job, loaded, urgent=False)

    async def run(self, job: Callable[[], Result], urgent: bool = False) -> Result:
        """Submits a job and awaits its result, in a coroutine callback that the executor suspends meanwhile."""
        waiting = rclpy.task.Future(executor=self._node.executor)
        self.submit(job, waiting.set_result, urgent)
        outcome: Future[Result] = await waiting
        return outcome.result()

    def _watch(self, longest_s: float) -> None:
        if (started_s := self._started_s) is not None and time.monotonic() - started_s > longest_s:
            self._node.get_logger().error(f"the {self._name} has hung for {longest_s:g} s; starting again")
            raise RestartRequested

    def _put(self, job: Callable[[], Result], then: Callable[[Future[Result]], object], urgent: bool) -> None:
        self.pending += 1
        self._jobs.put((not urgent, next(self._order), job, then))

    def _work(self, background: bool) -> None:
        if background:
            os.nice(10)  # on Linux this lowers this thread and those that it starts, so tracking keeps up
        while True:
            _, _, job, then = self._jobs.get()
            outcome: Future[Any] = Future()
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
            self._mailbox.post(partial(self._finish, then, outcome))

    def _finish(self, then: Callable[[Future[Any]], object], outcome: Future[Any]) -> None:
        self.pending -= 1
        then(outcome)
