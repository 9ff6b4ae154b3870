"""The recorder node: writes the graph's topics to a rosbag. Sound and the overlay are left out.

Subscribes  camera/image, camera/status, proposer/candidates, proposer/status, verifier/verdicts, verifier/readings,
            task/procedure, task/state, task/events, task/timers, task/gate, dialogue/utterance, dialogue/speech,
            dialogue/citations, dialogue/retractions, dialogue/turns, dialogue/trouble, participant/left,
            capture/status, listener/status, speaker/status, viewer/graph, /diagnostics
Parameters  record_to
"""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import Empty
from visualization_msgs.msg import MarkerArray

from procagent_console.bag_writer import BagWriter
from procagent_msgs import msg
from procagent_runtime.io.files import unused
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node

BACKLOG = 50
DRAIN_S = 0.2
TOPICS = {
    names.IMAGE: (Image, qos.FRAMES_OUT),
    names.CAMERA_STATUS: (msg.CameraStatus, qos.LATCHED),
    names.CANDIDATES: (msg.Candidates, qos.EVENTS),
    names.PROPOSER_STATUS: (msg.ProposerStatus, qos.LATCHED),
    names.VERDICTS: (msg.Verdict, qos.EVENTS),
    names.READINGS: (msg.Reading, qos.EVENTS),
    names.PROCEDURE: (msg.Procedure, qos.LATCHED),
    names.STATE: (msg.TaskState, qos.LATCHED),
    names.EVENTS: (msg.TaskEvent, qos.EVENTS),
    names.TIMERS: (msg.Timers, qos.LATCHED),
    names.GATE: (msg.Gate, qos.NEWEST),
    names.RECORD: (msg.RecordStatus, qos.LATCHED),
    names.UTTERANCE: (msg.Utterance, qos.EVENTS),
    names.SPEECH: (msg.Speech, qos.TRANSCRIPT),
    names.RETRACTIONS: (msg.Retraction, qos.EVENTS),
    names.TURNS: (msg.Turn, qos.EVENTS),
    names.CITATIONS: (msg.Citation, qos.TRANSCRIPT),
    names.TROUBLE: (msg.Trouble, qos.TRANSCRIPT),
    names.LEFT: (Empty, qos.EVENTS),
    names.CAPTURE_STATUS: (msg.CaptureStatus, qos.TRANSCRIPT),
    names.LISTENER_STATUS: (msg.ListenerStatus, qos.LATCHED),
    names.SPEAKER_STATUS: (msg.SpeakerStatus, qos.LATCHED),
    names.GRAPH: (MarkerArray, qos.LATCHED),
    names.DIAGNOSTICS: (DiagnosticArray, qos.EVENTS),
}


class RecorderNode(BaseNode):
    """Writes each message as it came, still serialized. After a failed write it stops recording, and runs on."""

    def __init__(self) -> None:
        super().__init__("recorder")
        folder = self.text("record_to", "procagent_bag", "Where the bag goes", "A new folder")
        self._folder = unused(Path(folder).expanduser())
        self._bag, self._problem = BagWriter(self._folder), ""
        for name, (kind, offered) in TOPICS.items():
            topic, latched = self.resolve_topic_name(name), offered.durability == DurabilityPolicy.TRANSIENT_LOCAL
            self._bag.add_topic(topic, f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}", offered.depth, latched)
            wanted = QoSProfile(depth=max(BACKLOG, offered.depth), durability=offered.durability)
            self.create_subscription(kind, name, partial(self._write, topic), wanted, raw=True)

    def concern(self) -> str:
        return self._problem

    def destroy_node(self) -> None:
        with suppress(OSError):
            self._bag.close()
        super().destroy_node()

    def _write(self, topic: str, data: bytes) -> None:
        try:
            if not self._problem:
                self._bag.write(topic, time.time_ns(), data)
        except OSError as error:
            self._problem = f"recording has stopped: cannot write to {self._folder}: {error.strerror}"
            self.get_logger().error(self._problem)


def main() -> None:
    run_node(RecorderNode, linger_s=DRAIN_S)
