"""The verifier node: a vision-language model, and the task's clip verifier, over the last 30 seconds of frames.

Publishes   verifier/verdicts, verifier/readings, camera/still_wanted
Subscribes  camera/image, task/procedure
Serves      verifier/verify, verifier/read, verifier/describe (they appear once the model is loaded)
Parameters  profile
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from rclpy.callback_groups import ReentrantCallbackGroup

from procagent_msgs.msg import Procedure, Reading, Verdict
from procagent_msgs.srv import Describe, Read, Verify
from procagent_perception.frames import Frame, RecentFrames
from procagent_perception.proposer.proposer import WHOLE, cropped
from procagent_perception.verifier.clip_verifier import ClipVerifier, clip_at, open_clip_verifier
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.language import sentence
from procagent_runtime.models.chat.watched import open_patiently
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.stamps import to_seconds, to_stamp
from procagent_runtime.ros.worker import Worker

from .convert import to_proposer_task
from .frame_feed import FrameFeed

Result = TypeVar("Result")
DEFAULT_WINDOW_S = 2.0
MOST_CHECKS = 3


class VerifierNode(BaseNode):
    """Keeps the recent frames, and answers requests about them on two bounded workers."""

    def __init__(self) -> None:
        super().__init__("verifier")
        self._profile = self.profile()
        self._settings, self._frames = self._profile.verifier, RecentFrames()
        self._feed = FrameFeed(self, self._frames.add)
        self._looks: dict[str, str] = {}
        self._crop = WHOLE
        self._clip_verifier: ClipVerifier | None = None
        self._clips_loaded, self._run_id = True, ""
        # A worker of its own, so that tracking does not wait for a long answer to the person.
        self._clip_worker = Worker(self, "clips", capacity=MOST_CHECKS, deadline_s=self._settings.deadline_s)
        self._verdicts = self.create_publisher(Verdict, names.VERDICTS, qos.EVENTS)
        self._readings = self.create_publisher(Reading, names.READINGS, qos.EVENTS)
        self.create_subscription(Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self._worker = Worker(
            self, "model", capacity=MOST_CHECKS + 2, background=True, deadline_s=self._settings.deadline_s
        )
        self._worker.load(lambda: Verifier(self._settings, open_patiently(self._settings)), self._on_loaded)

    def _on_loaded(self, loaded: Future[Verifier]) -> None:
        self._verifier = loaded.result()
        # Reentrant, so that frames keep arriving while a request waits for the worker.
        group = ReentrantCallbackGroup()
        self.create_service(Verify, names.VERIFY, self._verify, callback_group=group)
        self.create_service(Read, names.READ, self._read, callback_group=group)
        self.create_service(Describe, names.DESCRIBE, self._describe, callback_group=group)

    def _on_procedure(self, message: Procedure) -> None:
        self._looks = {step.id: step.looks_like for step in message.steps}
        proposer_task = to_proposer_task(message)
        self._crop = proposer_task.crop
        if message.run_id != self._run_id:
            self._clip_verifier, self._clips_loaded, self._run_id = None, False, message.run_id
            load = partial(open_clip_verifier, proposer_task, self._profile)
            self._clip_worker.load(load, partial(self._on_clip_verifier, message.run_id))

    def _on_clip_verifier(self, run_id: str, loaded: Future[ClipVerifier | None]) -> None:
        try:
            if run_id == self._run_id:
                self._clip_verifier, self._clips_loaded = loaded.result(), True
        except InputError as error:
            self.get_logger().warning(f"no step can be verified in this run: {error}")

    async def _verify(self, request: Verify.Request, response: Verify.Response) -> Verify.Response:
        started_s = time.monotonic()
        looks_like = request.looks_like.strip() or self._looks.get(request.step)
        if not looks_like:
            return _fail(response, response.BAD_REQUEST, f"'{request.step}' is not a step, and looks_like is empty")
        start_s, end_s = to_seconds(request.window_start), to_seconds(request.window_end)
        if not (start_s or end_s) and self._frames.newest and self._feed.is_fresh:
            start_s, end_s = self._frames.newest.t_s - DEFAULT_WINDOW_S, self._frames.newest.t_s
        frames = self._frames.window(start_s, end_s, self._settings.frames)
        if not frames:
            return _fail(response, response.NO_FRAME, "there is no frame from that window")
        of_own_step = looks_like == self._looks.get(request.step)
        clips = self._clip_verifier if of_own_step else None
        # The task's trust may be in the clip verifier, so the other model must not answer in its place.
        if of_own_step and (not self._clips_loaded or self._clip_worker.full):
            return _fail(response, response.BUSY, "the clip verifier is not ready")
        probability: float | None
        if clips:
            clip = clip_at(self._frames, frames[-1].t_s, clips.frames, self._crop)
            probability = await self._clip_worker.run(partial(clips.verify, clip, request.step))
        else:
            job = partial(self._verifier.verify, [cropped(frame.pixels, self._crop) for frame in frames], looks_like)
            probability = await self._attempt(job, response, urgent=False)
        if probability is not None:
            response.probability = probability
            verdict = Verdict(run_id=request.run_id, revision=request.revision, step=request.step)
            verdict.header.stamp = to_stamp(frames[-1].t_s)
            verdict.probability, verdict.latency_s = probability, time.monotonic() - started_s
            self._verdicts.publish(verdict)
        return response

    async def _read(self, request: Read.Request, response: Read.Response) -> Read.Response:
        started_s = time.monotonic()
        if frame := await self._frame_for(request.question, response):
            response.stamp, response.track = to_stamp(frame.t_s), self._feed.newest.track
            form = ([text for text in texts if text.strip()] for texts in (request.choices, request.slots))
            job = partial(self._verifier.read, frame.pixels, request.question, *form)
            if (answer := await self._attempt(job, response, urgent=False)) is not None:
                response.answer = answer
                reading = Reading(run_id=request.run_id, visit=request.visit, question=request.question, answer=answer)
                reading.header.stamp, reading.latency_s = response.stamp, time.monotonic() - started_s
                self._readings.publish(reading)
        return response

    async def _describe(self, request: Describe.Request, response: Describe.Response) -> Describe.Response:
        if frame := await self._frame_for(request.question, response):
            earlier = self._frames.lead_up(frame, self._settings.question_frames)
            job = partial(self._verifier.describe, frame.pixels, request.question, request.context, earlier)
            response.answer = await self._attempt(job, response, urgent=True) or ""
            response.stamp = to_stamp(frame.t_s)
        return response

    async def _frame_for(self, question: str, response: Any) -> Frame | None:
        if not question.strip():
            _fail(response, response.BAD_REQUEST, "the question is empty")
        elif not await self._feed.freshen():
            _fail(response, response.NO_FRAME, sentence("camera_faults.absent"))
        else:
            return self._feed.newest.frame
        return None

    async def _attempt(self, job: Callable[[], Result], response: Any, urgent: bool) -> Result | None:
        # Background checks cannot take the last place from a person's question.
        if self._worker.full or (not urgent and self._worker.pending >= MOST_CHECKS):
            _fail(response, response.BUSY, "the verifier has too many questions waiting")
            return None
        try:
            return await self._worker.run(job, urgent)
        except ModelError as error:
            _fail(response, response.MODEL_FAILED, str(error))
            return None


def _fail(response: Any, code: int, message: str) -> Any:
    response.code, response.message = code, message
    return response


def main() -> None:
    run_node(VerifierNode)
