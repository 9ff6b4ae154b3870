"""What a run needs of the models, sent to the nodes that hold them. A model that fails gives no evidence."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node

from procagent_fsm.engine.run import Run
from procagent_fsm.model.events import Event
from procagent_fsm.model.observations import Check, Judge, Look
from procagent_fsm.model.procedure import Procedure
from procagent_msgs.srv import Observe, Read, Verify
from procagent_runtime.models.profiles import Profile
from procagent_runtime.ros import names
from procagent_runtime.ros.requests import Requests

from . import convert

Then = Callable[[list[Event]], None]
PATIENCE_S = 20.0  # the longest that tracking waits for a verdict


class ModelRequests:
    """The service clients for verifier/verify, verifier/read and agent/observe."""

    def __init__(self, node: Node, profile: Profile) -> None:
        self._node, self._log = node, node.get_logger()
        self._verify = Requests(node, Verify, names.VERIFY, profile.verifier.deadline_s)
        self._read = Requests(node, Read, names.READ, profile.verifier.deadline_s)
        self._observe = Requests(node, Observe, names.OBSERVE, profile.agent.deadline_s)
        self._verifying: tuple[Check, float] | None = None  # and since when
        self._waiting = self.verifier_failing = False

    @property
    def verifier_is_loading(self) -> bool:
        """Whether the verifier's topics are there but not yet its services, which come once its model has loaded."""
        return not self._read.ready and self._node.count_publishers(self._node.resolve_topic_name(names.READINGS)) > 0

    def send(self, run: Run, procedure: Procedure, run_id: str, then: Then) -> None:
        """Send whatever the run wants and has not been asked yet. `then` gets the events that an answer leads to."""
        # A run may start before the verifier has loaded. Tracking goes on without it, and a step's question waits.
        if run.check and self.verifier_is_loading:
            then(run.verdict(None))
        if check := run.check:
            # A failing verifier is still asked, since that is how its recovery shows.
            if self._verifying is None:
                self._verifying = (check, time.monotonic())
                request = convert.verify_request(check, procedure, run_id)
                self._verify.send(request, partial(self._on_verdict, run, check, then))
            asked, since_s = self._verifying
            if self.verifier_failing or asked is not check or time.monotonic() - since_s > PATIENCE_S:
                then(run.verdict(None))
        wanted = run.request
        # One at a time, so that a run of quick controls leaves the models no queue of stale questions.
        if self._waiting or wanted is None or (isinstance(wanted, Look) and self.verifier_is_loading):
            return
        self._waiting = True
        if isinstance(wanted, Look):
            self._read.send(convert.read_request(wanted, run_id), partial(self._on_read, run, wanted, then))
        else:
            request = convert.observe_request(wanted, procedure, run_id)
            self._observe.send(request, partial(self._on_observed, run, wanted, then))

    def _on_verdict(self, run: Run, check: Check, then: Then, response: Any) -> None:
        self._verifying, answered = None, self._has_seen(response)
        if check is run.check:
            then(run.verdict(response.probability if answered else None))

    def _on_read(self, run: Run, look: Look, then: Then, response: Any) -> None:
        self._waiting, answered = False, self._has_seen(response)
        if look is run.request:
            then(run.looked(look, convert.to_visual_answer(response) if answered else None))

    def _on_observed(self, run: Run, judge: Judge, then: Then, response: Any) -> None:
        self._waiting = False
        if judge is run.request:
            then(run.judged(judge, convert.to_commit(response) if self._is_ok(response, "observer") else None))

    def _has_seen(self, response: Any) -> bool:
        if response is None:
            self.verifier_failing = True
        elif response.code in (response.OK, response.MODEL_FAILED):
            self.verifier_failing = response.code == response.MODEL_FAILED
        return self._is_ok(response, "verifier")

    def _is_ok(self, response: Any, role: str) -> bool:
        if response is not None and response.code == response.OK:
            return True
        if isinstance(response, Observe.Response) and response.code == response.STALE:
            return False
        cause = response.message if response else "it did not answer"
        self._log.warning(f"going on without the {role}: {cause}", throttle_duration_sec=60)
        return False
