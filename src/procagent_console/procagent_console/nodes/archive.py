"""The archive node: keeps a run's pictures and sound where that is wanted, and looks after past runs.

It applies the limits on age and disk, brings the pool up to date, and has tasks learn while the station is idle.

Publishes   archive/status
Subscribes  task/record, task/procedure, task/state, capture/status; camera/image and listener/sound while it keeps them
Parameters  profile
"""

import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from sensor_msgs.msg import Image

from procagent_console.archive.idle_learning import IdleLearning
from procagent_console.archive.run_media import RunMedia
from procagent_fsm.records.database import RecordsError
from procagent_fsm.records.pool import pool_from_environment
from procagent_fsm.records.removal import enforce_limits
from procagent_fsm.records.store import StationRecords
from procagent_msgs.msg import ArchiveStatus, CaptureStatus, Procedure, RecordStatus, Sound, TaskState
from procagent_runtime.errors import InputError
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import pixels_or_warning
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.sounds import to_pcm
from procagent_runtime.ros.stamps import to_seconds
from procagent_runtime.ros.worker import Worker

UPKEEP_S, LAST_UPKEEP_S = 30.0, 5.0
MOST_WAITING = 100  # frames and blocks of sound. More are dropped, since the run matters more


class ArchiveNode(BaseNode):
    """Subscribes to pictures and sound only while it keeps them, so the graph shows when it does."""

    def __init__(self) -> None:
        super().__init__("archive")
        self._settings = self.profile().records
        self._records, self._pool = StationRecords(), pool_from_environment()
        self._learning = IdleLearning(self._records.folder, self.get_parameter("profile").value)
        self._writer = Worker(self, "media", MOST_WAITING)
        self._upkeep, self._upkeep_lock = Worker(self, "upkeep", capacity=1, background=True), threading.Lock()
        self._upkept_s, self._pool_problem = -UPKEEP_S, ""
        self._record, self._procedure, self._state = RecordStatus(), Procedure(), TaskState()
        self._media: RunMedia | None = None
        self._is_capturing = False
        self._feeds: dict[str, Any] = {}
        self._published: ArchiveStatus | None = None
        self._status = self.create_publisher(ArchiveStatus, names.ARCHIVE_STATUS, qos.LATCHED)
        self.create_subscription(RecordStatus, names.RECORD, partial(self._take, "_record"), qos.LATCHED)
        self.create_subscription(Procedure, names.PROCEDURE, partial(self._take, "_procedure"), qos.LATCHED)
        self.create_subscription(TaskState, names.STATE, partial(self._take, "_state"), qos.LATCHED)
        self.create_subscription(CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)
        self.create_timer(0.5, self._follow)

    def concern(self) -> str:
        return f"the pool is not up to date: {self._pool_problem}" if self._pool_problem else self._media_problem

    def on_stop(self, interrupted: bool) -> None:
        self._learning.stop()
        if self._media:
            self._writer.submit(self._media.close, Future.result)
        closed = threading.Event()
        self._writer.submit(closed.set, Future.result)
        closed.wait(2.0)
        if self._pool:  # or the run that has just ended would wait for the next start
            last = threading.Thread(target=self._look_after_records, daemon=True)
            last.start()
            last.join(LAST_UPKEEP_S)

    @property
    def _media_problem(self) -> str:
        return self._media.problem if self._media else ""

    def _take(self, name: str, message: Any) -> None:
        setattr(self, name, message)
        self._follow()

    def _on_capture(self, status: CaptureStatus) -> None:
        self._is_capturing = status.status == CaptureStatus.RECORDING

    def _follow(self) -> None:
        record, state = self._record, self._state
        if record.run_id != (self._media.run_id if self._media else ""):
            if self._media:
                self._writer.submit(self._media.close, Future.result)
            self._media = RunMedia(self._records, record.run_id, self._settings) if record.run_id else None
            self._upkept_s = -UPKEEP_S
        is_on = bool(self._media) and (state.run_id, state.status) == (record.run_id, TaskState.RUNNING)
        is_on = is_on and not (state.paused or self._media_problem)
        pictures = self._subscribe(names.IMAGE, is_on and record.wants_pictures, Image, self._on_image, qos.FRAMES_IN)
        sound = self._subscribe(names.HEARD_SOUND, is_on and record.wants_sound, Sound, self._on_sound, qos.EVENTS)
        if pictures and self._settings.learn_when_idle and self._procedure.run_id == record.run_id:
            self._learning.add(self._procedure.path)
        self._learning.poll(self._is_capturing)
        if time.monotonic() - self._upkept_s >= UPKEEP_S and not self._upkeep.full:
            self._upkept_s = time.monotonic()
            self._upkeep.submit(self._look_after_records, Future.result)
        status = ArchiveStatus(keeps_pictures=pictures, keeps_sound=sound, problem=self._media_problem)
        status.pool_problem, status.learning = self._pool_problem, self._learning.task
        if status != self._published:
            self._published = status
            self._status.publish(status)

    def _subscribe(self, topic: str, is_wanted: bool, kind: Any, callback: Any, profile: Any) -> bool:
        """Subscribes or leaves. Returns whether anything can be coming."""
        if is_wanted and topic not in self._feeds:
            self._feeds[topic] = self.create_subscription(kind, topic, callback, profile)
        elif topic in self._feeds and not is_wanted:
            self.destroy_subscription(self._feeds.pop(topic))
        return is_wanted and self.count_publishers(self.resolve_topic_name(topic)) > 0

    def _on_image(self, message: Image) -> None:
        if self._media and not self._writer.full and (pixels := pixels_or_warning(self, message)) is not None:
            add = partial(self._media.add_picture, to_seconds(message.header.stamp), pixels)
            self._writer.submit(add, Future.result)

    def _on_sound(self, message: Sound) -> None:
        if self._media and not self._writer.full:
            add = partial(self._media.add_sound, self.now_s(), to_pcm(message), message.rate_hz)
            self._writer.submit(add, Future.result)

    def _look_after_records(self) -> None:
        with self._upkeep_lock:
            with suppress(RecordsError):  # the task model reports a disk that cannot be written
                self._records.close_abandoned()
            try:
                if self._pool:
                    self._pool.sync(self._records)
                self._pool_problem = ""
            except (InputError, OSError) as error:  # the latter from deleting what the pool has deleted
                self._pool_problem = error.cause if isinstance(error, RecordsError) else str(error)
            with suppress(InputError, OSError):
                enforce_limits(self._records, self._settings, pooled=self._pool is not None)


def main() -> None:
    run_node(ArchiveNode)
