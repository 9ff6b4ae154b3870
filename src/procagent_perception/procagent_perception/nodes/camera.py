"""The camera node: any source of frames, at the profile's size and rate.

Publishes   camera/image, camera/status; with a bag, clock
Subscribes  task/state and capture/status (a recording plays once a run has started, or capture is ready);
            `topic`, raw or compressed, or console/image/compressed, if that is the source
Parameters  camera, video, bag, topic, profile
"""

import itertools
import os
import threading
import time
from collections.abc import Iterator
from functools import partial

from builtin_interfaces.msg import Time
from sensor_msgs.msg import CompressedImage, Image

from procagent_msgs.msg import CameraStatus, CaptureStatus, TaskState
from procagent_perception.frames import Frame, Thinner, after, as_published
from procagent_perception.frames.stamps import StampRepair
from procagent_perception.sources.liveness import Liveness
from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import through_replugging
from procagent_runtime.errors import InputError
from procagent_runtime.host.addresses import CAMERA_ADDRESS, is_rtsp
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.host.network import ENLARGE_BUFFERS, sockets_hold_a_frame
from procagent_runtime.io.images import decode_image, fit_within
from procagent_runtime.io.raw_images import RawDecoder
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.driver_topic import DriverTopic
from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.stamps import to_seconds, to_stamp
from procagent_runtime.ros.worker import Mailbox

from .bag_clock import BagClock

CAMERAS = "A number, a device, csi:N, an rtsp:// address or browser"
SILENCE_S = 10.0
LONGEST_PAUSE_S = 5.0  # a longer jump of a bag's stamps is not sat through


class CameraNode(BaseNode):
    """Reads the source on a thread of its own, and publishes its frames."""

    def __init__(self) -> None:
        super().__init__("camera")
        self._settings = self.profile().camera
        camera = self.text("camera", "", "The camera; with no source, /dev/video0", CAMERAS)
        self._source = Source(
            camera=os.environ.get(CAMERA_ADDRESS, camera),
            video=self.text("video", "", "A video, played in real time", "A file"),
            bag=self.text("bag", "", "A rosbag, played in real time, with its clock", "A folder or a file"),
            topic=self.text("topic", "", "Another driver's images, or with `bag` those to read", "An image topic"),
        )
        self._images = self.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        self._status = self.create_publisher(CameraStatus, names.CAMERA_STATUS, qos.LATCHED)
        self._mailbox = Mailbox(self)
        self._report = CameraStatus(status=CameraStatus.WAITING)
        self._status.publish(self._report)
        self._in_flight = threading.Semaphore(2)  # so the reader cannot run ahead of a stalled executor
        self._run_id, self._played_s = "", 0.0
        self._playing = False
        self._showing = 0  # tells a recovered run's frames from those before its crash, which have the same run id
        # A page's camera may be off, or send only stills, by the person's choice.
        is_watched = not self._source.is_recording and camera != BROWSER
        self._stamps = StampRepair()
        self._liveness = Liveness(has_noise=not is_rtsp(camera)) if is_watched else None
        self.create_timer(0.5, self._report_problem)
        self._bag_clock: BagClock | None = None
        if self._source.is_topic:
            self._follow_topic()
            return
        self._source.probe(self._settings.width)
        if self._source.bag:
            self._bag_clock = BagClock(self, next(self._source.read(self._settings.width))[0])
        if self._source.is_recording:
            self.create_subscription(TaskState, names.STATE, self._on_state, qos.LATCHED)
            self.create_subscription(CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)
        else:
            self._start_reading()

    def concern(self) -> str:
        return str(self._report.problem)

    def _report_problem(self) -> None:
        if self._liveness and (problem := self._liveness.problem()) != self._report.problem:
            self._report.problem = problem
            self._status.publish(self._report)

    def _on_state(self, state: TaskState) -> None:
        self._played_s = state.played_s
        self._play_for(state.run_id if state.status == TaskState.RUNNING else "")

    def _on_capture(self, status: CaptureStatus) -> None:
        self._play_for("" if status.status == CaptureStatus.LOADING else "capture")

    def _play_for(self, run_id: str) -> None:
        if run_id != self._run_id:
            self._run_id, self._showing = run_id, self._showing + 1
            if self._bag_clock and not run_id:
                self._bag_clock.rewind()
            self._start_playing()

    def _start_playing(self) -> None:
        if self._run_id and not self._playing:
            self._playing = True
            self._start_reading()

    def _start_reading(self) -> None:
        self._report = CameraStatus(status=CameraStatus.WAITING)
        threading.Thread(target=self._read, args=(self._showing, self._played_s), daemon=True).start()

    def _read(self, showing: int, played_s: float) -> None:
        read = partial(self._source.read, self._settings.width)
        try:
            if self._source.is_recording:
                frames = self._paced(as_published(after(read(), played_s), self._settings), played_s)
                frames = itertools.takewhile(lambda _: self._showing == showing, frames)
            else:
                frames = as_published(through_replugging(read), self._settings)
            for frame in frames:
                self._in_flight.acquire()
                self._mailbox.post(partial(self._publish_read, frame, played_s))
            self._mailbox.post(partial(self._on_end, showing))
        except Exception as error:
            self._mailbox.fail(error)

    def _paced(self, frames: Iterator[Frame], played_s: float) -> Iterator[Frame]:
        """The frames in real time. A bag keeps its stamps; a video's times count from the present."""
        shift_s, due_s, last_s = 0.0, 0.0, None
        for frame in frames:
            if last_s is None:  # only now, since finding the place may have taken a while
                shift_s, due_s = self.now_s() - played_s if self._source.video else 0.0, time.monotonic()
            else:
                due_s += min(max(frame.t_s - last_s, 0), LONGEST_PAUSE_S)
            last_s = frame.t_s
            time.sleep(max(0, due_s - time.monotonic()))
            yield Frame(frame.t_s + shift_s, frame.pixels)

    def _publish_read(self, frame: Frame, played_s: float) -> None:
        self._in_flight.release()
        if self._bag_clock and self._run_id:
            self._bag_clock.run_from(frame.t_s)
        self._publish(frame, "camera", played_s)

    def _publish(self, frame: Frame, frame_id: str, played_s: float = 0.0, stamp: Time | None = None) -> None:
        """A driver's own `stamp` is passed on as it is, since `frame.t_s` has lost its last nanoseconds."""
        if self._liveness and not self._liveness.admits(frame.pixels):
            return
        if self._report.status == CameraStatus.WAITING:
            self._report.status, self._report.origin = CameraStatus.STREAMING, to_stamp(frame.t_s - played_s)
            self._status.publish(self._report)
        self._report.last = to_stamp(frame.t_s)
        image = to_image(frame.pixels, frame.t_s, frame_id)
        image.header.stamp = stamp or image.header.stamp
        self._images.publish(image)
        self.count_frame(frame.t_s)

    def _on_end(self, showing: int) -> None:
        self._playing = False
        if showing == self._showing:
            self._report.status = CameraStatus.ENDED
            self._status.publish(self._report)
        else:
            self._start_playing()  # each run sees the recording from its start

    def _follow_topic(self) -> None:
        self._driver = DriverTopic(self, self._source.topic or names.BROWSER_IMAGE, self._on_image)
        if self._driver.name == self._images.topic_name:
            raise InputError(f"{self._driver.name} is the camera node's own output; name the driver's topic")
        self._thinner, self._decoder = Thinner(self._settings.fps), RawDecoder()
        self._heard_s: float | None = time.monotonic()
        self.create_timer(0.5, self._watch_topic)

    def _watch_topic(self) -> None:
        driver, log = self._driver, self.get_logger()
        driver.follow()
        if not self._source.topic:
            return
        if driver.is_best_effort and not sockets_hold_a_frame():
            log.warning(f"{driver.name} is best-effort, so large frames get lost; run `{ENLARGE_BUFFERS}`", once=True)
        if self._heard_s is not None and time.monotonic() - self._heard_s > SILENCE_S:
            self._heard_s = None
            others = [name for name in driver.others() if name != self._images.topic_name]
            advice = f"images are on {', '.join(others)}" if others else "is its driver running on this device?"
            log.warning(f"no image on {driver.name} for {SILENCE_S:g} s; {advice}")

    def _on_image(self, message: Image | CompressedImage) -> None:
        self._heard_s = time.monotonic()
        t_s = self._stamps.time_of(to_seconds(message.header.stamp), self.now_s())
        stamp = message.header.stamp if t_s == to_seconds(message.header.stamp) else to_stamp(t_s)
        if self._thinner.admits(t_s):
            try:
                pixels = fit_within(decode_image(message, self._decoder), self._settings.width)
            except InputError as error:
                self.get_logger().warning(f"{self._driver.name}: {error}", throttle_duration_sec=30)
                if self._liveness:
                    self._liveness.refuse(sentence("camera_faults.unreadable"))
            else:
                self._publish(Frame(t_s, pixels), message.header.frame_id, stamp=stamp)


def main() -> None:
    run_node(CameraNode, reads_drivers=True)
