"""The one source that a run reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from procagent_perception.capture.reader import is_packet
from procagent_perception.frames import RawFrame, as_published
from procagent_runtime.errors import InputError
from procagent_runtime.host.addresses import is_rtsp, without_secrets
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.io.text import listed
from procagent_runtime.models.profiles import CameraSettings

from .bag import SUFFIXES, is_rendered_bag, read_bag
from .csi import is_csi, read_csi
from .packet import read_packet_frames
from .rtsp import read_rtsp
from .video import is_rendered, read_video
from .webcam import read_webcam


@dataclass(frozen=True)
class Source:
    """A camera, a video, a bag or a topic. With nothing given, it is the first camera.

    With a bag, `topic` chooses among its image topics. A packet is given as a bag.
    """

    camera: str = ""
    video: str = ""
    bag: str = ""
    topic: str = ""

    def __post_init__(self) -> None:
        given = [name for name, value in vars(self).items() if value and not (name == "topic" and self.bag)]
        if len(given) > 1:
            raise InputError(f"give one source of frames, not {listed(given)}")

    @classmethod
    def recording(cls, path: Path, topic: str = "") -> "Source":
        """The source for a video, a bag or a packet, told by its path."""
        is_bag = path.is_dir() or path.suffix.lower() in SUFFIXES
        return cls(bag=str(path), topic=topic) if is_bag else cls(video=str(path))

    @property
    def is_recording(self) -> bool:
        return bool(self.video or self.bag)

    @property
    def is_topic(self) -> bool:
        return bool(self.topic and not self.bag) or self.camera == BROWSER

    @property
    def name(self) -> str:
        """What to call it in a message."""
        if is_rtsp(self.camera):
            return without_secrets(self.camera)
        return self.video or self.bag or self.topic or self.camera or "0"

    def is_rendered(self) -> bool:
        if self.video:
            return is_rendered(Path(self.video))
        return bool(self.bag) and not is_packet(Path(self.bag)) and is_rendered_bag(Path(self.bag))

    def read(self, width: int) -> Iterator[RawFrame]:
        """The frames of any source but a topic.

        `width` is what a camera is asked for, and what a video is scaled to.
        """
        if self.video:
            return read_video(Path(self.video).expanduser(), width)
        if self.bag and is_packet(Path(self.bag).expanduser()):
            return read_packet_frames(Path(self.bag).expanduser())
        if self.bag:
            return read_bag(Path(self.bag).expanduser(), self.topic)
        if is_rtsp(self.camera):
            return read_rtsp(self.camera, width)
        return read_csi(self.camera, width) if is_csi(self.camera) else read_webcam(self.name, width)

    def probe(self, width: int) -> None:
        """Fail now, before models are loaded, if the source gives no picture."""
        if not self.is_topic:
            next(as_published(self.read(width), CameraSettings(width=width, fps=30)))
