"""The pictures and sound of one run, as far as the disk and the station's limit allow."""

import shutil
import time
from contextlib import suppress

import av

from procagent_fsm.records.database import RecordsError
from procagent_fsm.records.folders import PICTURES, SOUND, media_path, run_folder
from procagent_fsm.records.media import PictureWriter, SoundWriter
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import StationRecords
from procagent_runtime.io.images import Pixels
from procagent_runtime.language import sentence
from procagent_runtime.models.profiles import RecordSettings

RESERVE_BYTES = 200_000_000  # left to the journal and the records
LOOK_EVERY_S, GAP_S = 5.0, 2.0


class RunMedia:
    """Use it from one thread. After its first problem it keeps nothing more, and what it has kept stays."""

    def __init__(self, records: StationRecords, run_id: str, settings: RecordSettings) -> None:
        self._records, self.run_id, self._most_bytes = records, run_id, settings.media_gb * 1e9
        self._pictures: PictureWriter | None = None
        self._sound: SoundWriter | None = None
        self._looked_s, self._heard_s = -LOOK_EVERY_S, 0.0
        self.problem = ""

    def add_picture(self, stamp_s: float, pixels: Pixels) -> None:
        try:
            if self._has_room():
                if self._pictures is None:
                    self._note_kept(PICTURES)
                    path = media_path(self._records.folder, self.run_id, PICTURES, stamp_s)
                    self._pictures = PictureWriter(path, stamp_s, pixels)
                self._pictures.add(stamp_s, pixels)
        except (OSError, av.FFmpegError) as error:
            self._give_up(error.strerror or str(error))

    def add_sound(self, stamp_s: float, pcm: bytes, rate_hz: int) -> None:
        try:
            if self._has_room():
                if self._sound is None or stamp_s - self._heard_s > GAP_S:  # a file of sound has no gaps
                    self._note_kept(SOUND)
                    if self._sound:
                        self._sound.close()
                    self._sound = SoundWriter(media_path(self._records.folder, self.run_id, SOUND, stamp_s))
                self._heard_s = stamp_s
                self._sound.add(pcm, rate_hz)
        except (OSError, av.FFmpegError) as error:
            self._give_up(error.strerror or str(error))

    def close(self) -> None:
        for writer in (self._pictures, self._sound):
            with suppress(OSError, av.FFmpegError):  # all but its last second is on the disk
                if writer:
                    writer.close()
        self._pictures = self._sound = None

    def _note_kept(self, kind: str) -> None:
        with suppress(RecordsError):  # the task model reports that
            self._records.add(self.run_id, [Entry("kept", details={"media": kind}, key=f"kept {kind}")])

    def _has_room(self) -> bool:
        if not self.problem and time.monotonic() - self._looked_s >= LOOK_EVERY_S:
            self._looked_s, folder = time.monotonic(), run_folder(self._records.folder, self.run_id)
            if shutil.disk_usage(self._records.folder).free < RESERVE_BYTES:
                self._give_up(sentence("run_notices.disk_nearly_full"))
            elif 0 < self._most_bytes < sum(path.stat().st_size for path in folder.glob("*")):
                self._give_up(sentence("run_notices.media_limit"))
        return not self.problem

    def _give_up(self, problem: str) -> None:
        self.problem = problem
        self.close()
