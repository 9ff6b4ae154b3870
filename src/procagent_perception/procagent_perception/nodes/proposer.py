"""The proposer node: scores the newest frame for each step of the current procedure.

Publishes   proposer/candidates, proposer/scene, proposer/status
Subscribes  camera/image, task/procedure
Parameters  profile
"""

from collections import deque
from concurrent.futures import Future
from functools import partial

from sensor_msgs.msg import Image
from std_msgs.msg import Header

from procagent_msgs.msg import Candidates, Procedure, ProposerStatus, Scene
from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.motion import MOST_FPS
from procagent_perception.proposer.proposer import Proposal, Proposer
from procagent_runtime.errors import InputError
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.stamps import to_seconds
from procagent_runtime.ros.worker import Worker

from .convert import to_candidates, to_frame, to_proposer_task

DEADLINE_S = 10.0
MOST_UNWATCHED = 30  # frames kept for their motion while the encoder is busy


class ProposerNode(BaseNode):
    """Runs a `Proposer` on a worker, and publishes each proposal as candidates."""

    def __init__(self) -> None:
        super().__init__("proposer")
        self._settings = self.profile().proposer
        self._worker = Worker(self, "encoder", capacity=1, deadline_s=DEADLINE_S)
        self._proposer: Proposer | None = None
        self._run_id = ""
        self._thinner = Thinner(self._settings.fps)
        self._motion_thinner = Thinner(MOST_FPS)
        self._unwatched: deque[Frame] = deque(maxlen=MOST_UNWATCHED)
        self._waiting: Header | None = None  # of the last of those, if it is to be scored
        self._familiar: bool | None = None
        self._scenes = self.create_publisher(Scene, names.SCENE, qos.LATCHED)
        self._candidates = self.create_publisher(Candidates, names.CANDIDATES, qos.EVENTS)
        self._status = self.create_publisher(ProposerStatus, names.PROPOSER_STATUS, qos.LATCHED)
        self.create_subscription(Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self.create_subscription(Image, names.IMAGE, self._on_image, qos.FRAMES_IN)

    def _on_procedure(self, message: Procedure) -> None:
        if message.run_id and message.run_id == self._run_id:
            return  # the task model has recovered
        self._proposer, self._run_id, self._waiting = None, message.run_id, None
        self._familiar = None
        self._unwatched.clear()
        if not message.needs_proposer:
            return
        self._status.publish(ProposerStatus(status=ProposerStatus.LOADING, run_id=self._run_id))
        load = partial(Proposer, to_proposer_task(message), self._settings)
        self._worker.load(load, partial(self._on_loaded, self._run_id))

    def _on_loaded(self, run_id: str, loaded: Future[Proposer]) -> None:
        if run_id != self._run_id:
            return
        try:
            self._proposer, self._thinner = loaded.result(), Thinner(self._settings.fps)
        except InputError as error:
            self._status.publish(ProposerStatus(status=ProposerStatus.FAILED, run_id=run_id, message=str(error)))
        else:
            self._status.publish(ProposerStatus(status=ProposerStatus.READY, run_id=run_id))

    def _on_image(self, message: Image) -> None:
        if not self._proposer:
            return
        t_s = to_seconds(message.header.stamp)
        for_score, for_motion = self._thinner.admits(t_s), self._motion_thinner.admits(t_s)
        if (for_score or for_motion) and (frame := to_frame(self, message)):
            self._unwatched.append(frame)
            # While the encoder is busy, each newer frame takes the place of the one that is waiting.
            if for_score or self._waiting:
                self._waiting = message.header
                self._score_waiting()

    def _score_waiting(self) -> None:
        if self._proposer and self._waiting and not self._worker.full:
            then = partial(self._on_scored, self._proposer, self._waiting)
            self._worker.submit(partial(self._proposer.propose, list(self._unwatched)), then)
            self._waiting = None
            self._unwatched.clear()

    def _on_scored(self, proposer: Proposer, header: Header, scored: Future[Proposal]) -> None:
        if proposer is self._proposer:
            proposal = scored.result()
            if proposal.familiar != self._familiar:
                self._familiar = proposal.familiar
                self._scenes.publish(Scene(header=header, run_id=self._run_id, familiar=proposal.familiar))
            self._candidates.publish(to_candidates(proposal, proposer.steps, header, self._run_id))
            self.count_frame(to_seconds(header.stamp))
        self._score_waiting()


def main() -> None:
    run_node(ProposerNode)
