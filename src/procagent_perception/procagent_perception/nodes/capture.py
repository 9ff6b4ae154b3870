"""The capture node: saves what is seen and said between "start capture" and "stop capture" as evidence packets.

Publishes   capture/status, dialogue/speech, camera/still_wanted
Subscribes  camera/image, dialogue/utterance, participant/left, task/state,
            camera/status, listener/status, speaker/status
Serves      capture/start, capture/stop
Parameters  output_root, autostart, plays, profile
"""

import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from std_msgs.msg import Empty

from procagent_msgs.msg import CameraStatus, CaptureStatus, ListenerStatus, Speech, TaskState, Utterance
from procagent_msgs.srv import Control
from procagent_perception.capture import captioning
from procagent_perception.capture.recorder import CaptionRequest, Recorder, Sealed
from procagent_perception.frames import Frame
from procagent_runtime.capture_commands import capture_command
from procagent_runtime.errors import InputError, ModelError, RestartRequested
from procagent_runtime.io.images import read_image
from procagent_runtime.language import sentence
from procagent_runtime.models.chat.model import ChatModel
from procagent_runtime.models.chat.watched import open_patiently
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.devices import DeviceWatch
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.stamps import to_seconds
from procagent_runtime.ros.worker import Mailbox, Worker

from .frame_feed import FrameFeed

HUNG_WRITE_S = 300.0  # sealing a long take on a memory card takes minutes


class CaptureNode(BaseNode):
    """Feeds a `Recorder` on the disk thread, and is its listener."""

    def __init__(self) -> None:
        super().__init__("capture")
        profile = self.profile()
        root = self.text("output_root", "", "Packets go to its sessions/ folder", "A folder; empty: the profile's")
        self._settings = profile.capture.with_root(root)
        self._autostart = self.switch("autostart", False, "Start a packet as soon as the models are loaded")
        self._recorder = Recorder(self._settings, self.get_namespace().strip("/") or "participant", self)
        self._model: ChatModel | None = None
        self._ready = self._task_runs = self._has_played_out = False
        self._ids = itertools.count(time.time_ns() // 1000)
        self._mailbox = Mailbox(self)
        self._captions = Worker(self, "model", capacity=1, background=True, deadline_s=2 * profile.verifier.deadline_s)
        # One thread, so that all is written in the order in which it came.
        self._disk = ThreadPoolExecutor(1)
        self._last_job: Future[None] | None = None
        self._job_began_s = math.inf
        self._status = self.create_publisher(CaptureStatus, names.CAPTURE_STATUS, qos.TRANSCRIPT)
        self._speech = self.create_publisher(Speech, names.SPEECH, qos.TRANSCRIPT)
        self._status.publish(CaptureStatus(status=CaptureStatus.LOADING))
        self._feed = FrameFeed(self, self._on_frame)
        self.create_subscription(Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_subscription(Empty, names.LEFT, lambda _: self._do(self._recorder.leave), qos.EVENTS)
        self.create_subscription(ListenerStatus, names.LISTENER_STATUS, self._on_listener, qos.LATCHED)
        self.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        self._devices = DeviceWatch(self, self._say_outage)
        self.create_subscription(TaskState, names.STATE, self._on_state, qos.LATCHED)
        self.create_service(Control, names.CAPTURE_START, self._serve_start)
        self.create_service(Control, names.CAPTURE_STOP, self._serve_stop)
        if self.text("plays", "", "What the camera plays, which starts again after a crash", "A path"):
            self._recorder.seal_abandoned()
        else:
            self._recorder.recover()
        self._recovered = self._recorder.recording
        self._captions.load(partial(open_patiently, profile.verifier), self._on_loaded)
        self.create_timer(0.2, self._on_tick)

    def on_stop(self, interrupted: bool) -> None:
        self._do(self._recorder.shut_down, self._has_played_out)

    def destroy_node(self) -> None:
        self._disk.shutdown(wait=not self._has_hung())
        super().destroy_node()

    def say(self, text: str, kind: int = Speech.NOTICE) -> None:
        message = Speech(id=next(self._ids), kind=kind, text=text)
        message.header.stamp = self.get_clock().now().to_msg()
        self._speech.publish(message)

    def opened(self, folder: Path) -> None:
        self._status.publish(CaptureStatus(status=CaptureStatus.RECORDING, packet=str(folder)))

    def sealed(self, result: Sealed) -> None:
        folder, problem = str(result.folder), result.problem
        shown = problem or (sentence("capture.nothing_recorded") if result.is_empty else "")
        self._status.publish(CaptureStatus(status=CaptureStatus.WAITING, packet=folder, problem=shown))
        if problem:
            self.get_logger().error(f"{folder} is incomplete: {problem}")
        else:
            self.get_logger().info(f"{folder} is complete")

    def _do(self, job: Callable[..., object], *arguments: object) -> None:
        self._last_job = self._disk.submit(self._guarded, job, *arguments)

    def _guarded(self, job: Callable[..., object], *arguments: object) -> None:
        self._job_began_s = time.monotonic()
        try:
            job(*arguments)
        except Exception as error:
            self._mailbox.fail(error)
        finally:
            self._job_began_s = math.inf

    def _serve_start(self, _: Control.Request, response: Control.Response) -> Control.Response:
        if self._task_runs:
            response.code, response.message = response.REFUSED, sentence("capture.task_is_running")
        else:
            self._do(self._recorder.start, time.time())
        return response

    def _serve_stop(self, _: Control.Request, response: Control.Response) -> Control.Response:
        self._do(self._recorder.stop)
        return response

    def _on_state(self, state: TaskState) -> None:
        self._task_runs = state.status in (TaskState.STARTING, TaskState.RUNNING)

    def _on_listener(self, message: ListenerStatus) -> None:
        is_hearing = message.status == ListenerStatus.HEARING
        self._do(self._recorder.note_microphone, is_hearing or message.status == ListenerStatus.LISTENING, is_hearing)

    def _on_camera(self, message: CameraStatus) -> None:
        self._has_played_out = message.status == CameraStatus.ENDED

    def _on_loaded(self, loaded: Future[ChatModel]) -> None:
        self._model = loaded.result()

    def _say_outage(self, text: str) -> None:
        if self._ready and not self._task_runs:
            self.say(text, Speech.NOTICE if self._recorder.recording else Speech.WARNING)

    def _on_utterance(self, message: Utterance) -> None:
        if self._task_runs and not self._recorder.recording:
            if capture_command(message.text.strip()):
                self.say(sentence("capture.task_is_running"))
        elif not message.indistinct:
            # Narration is dated by its first word, which is what lines up with the picture.
            began_s = to_seconds(message.header.stamp) - message.duration_s
            self._do(self._recorder.hear, message.text, began_s, message.spoken)

    def _on_frame(self, frame: Frame) -> None:
        if self._recorder.recording and self._is_keeping_up():
            self._do(self._recorder.see, frame.t_s, self._feed.newest.sequence, frame.pixels)

    def _has_hung(self) -> bool:
        return time.monotonic() - self._job_began_s > HUNG_WRITE_S

    def _is_keeping_up(self) -> bool:
        """Whether the disk has no backlog. Frames are dropped behind a slow disk; narration never is."""
        return self._last_job is None or self._last_job.done() or self._last_job.running()

    def _on_tick(self) -> None:
        if self._has_hung():
            self.get_logger().error(f"a write has hung for {HUNG_WRITE_S:g} s; starting again")
            raise RestartRequested
        if not self._ready and self._model and not self._devices.loading:
            self._ready = True
            for problem in self._devices.outages.problems:
                self._say_outage(problem)
            self._do(self._announce)
        if self._recorder.stopping:
            self._do(self._recorder.settle)
        elif self._ready and self._recorder.recording and self._is_keeping_up():
            self._feed.keep_up(1 / self._settings.fps)
            self._do(self._look_for_work)
        # Not through `_do`: a beat that waits is no backlog, and must not cost a frame.
        self._disk.submit(self._guarded, self._recorder.beat)

    def _announce(self) -> None:
        if self._recovered and self._recorder.recording:
            self.say(sentence("capture.recovered"))
        elif self._autostart and not self._recovered:
            self._recorder.start(time.time())
        if not self._recorder.recording:
            self._status.publish(CaptureStatus(status=CaptureStatus.WAITING))
            self.say(sentence("capture.ready"), Speech.WARNING)

    def _look_for_work(self) -> None:
        def then(done: Future[captioning.Caption | str]) -> None:
            self._do(self._recorder.captioned, request, done.result())

        if request := self._recorder.tick():
            self._mailbox.post(partial(self._captions.submit, partial(self._caption, request), then))

    def _caption(self, request: CaptionRequest) -> captioning.Caption | str:
        assert self._model is not None
        last = (request.previous.activity, request.previous.phase) if request.previous else None
        try:
            earlier = read_image(request.folder / request.earlier.path) if request.earlier else None
            current, wanted = read_image(request.folder / request.current.path), partial(self._recorder.wants, request)
            return captioning.parse(captioning.ask(self._model, earlier, current, last, wanted))
        except (ModelError, InputError) as error:
            return str(error)


def main() -> None:
    run_node(CaptureNode)
