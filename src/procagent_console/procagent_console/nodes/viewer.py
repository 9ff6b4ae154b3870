"""The viewer node: publishes what RViz and rqt show.

Publishes   viewer/overlay, viewer/graph; on a Jetson, the board's state on /diagnostics
Subscribes  camera/image, task/procedure, task/state, proposer/candidates, verifier/verdicts, verifier/readings,
            dialogue/speech, dialogue/retractions, dialogue/utterance
"""

import time
from typing import Any

from sensor_msgs.msg import Image
from visualization_msgs.msg import MarkerArray

from procagent_console.views.diagram import Diagram, lay_out
from procagent_console.views.overlay import draw_overlay
from procagent_console.views.scene import Row
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.host import jetson
from procagent_runtime.host.paths import on_jetson
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import pixels_or_warning, to_image
from procagent_runtime.ros.node import PERIOD_S, BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.stamps import to_seconds

from .markers import FRAME, to_markers
from .scene_subscriber import SceneSubscriber

DRAW_EVERY_S, REDRAW_S = 0.1, 0.5


class ViewerNode(BaseNode):
    """Draws the overlay and the markers. It subscribes to the camera only while the overlay has a subscriber."""

    def __init__(self) -> None:
        super().__init__("viewer")
        self._overlays = self.create_publisher(Image, names.OVERLAY, qos.FRAMES_OUT)
        self._markers = self.create_publisher(MarkerArray, names.GRAPH, qos.LATCHED)
        self._scene = SceneSubscriber(self, self._show_graph, lambda: None).scene
        self._diagram: tuple[Procedure, Diagram] | None = None
        self._rows: list[Row] = []
        self._camera: Any = None
        self._image: Image | None = None
        self._drawn: tuple[Image | None, float] = (None, 0.0)
        self.create_timer(DRAW_EVERY_S, self._show_overlay)
        if on_jetson():
            self.create_timer(PERIOD_S, self._show_board)

    def _show_graph(self) -> None:
        if procedure := self._scene.procedure:
            if not (self._diagram and self._diagram[0] is procedure):
                self._diagram, self._rows = (procedure, lay_out(procedure)), []
            if self._rows != (rows := self._scene.rows()):
                self._rows = rows
                self._markers.publish(to_markers(self._scene, self._diagram[1]))

    def _show_overlay(self) -> None:
        watched = self._overlays.get_subscription_count() > 0
        if watched and not self._camera:
            self._camera = self.create_subscription(Image, names.IMAGE, self._on_image, qos.FRAMES_IN)
        elif self._camera and not watched:
            self.destroy_subscription(self._camera)
            self._camera = self._image = None
        image, started_s = self._image, time.monotonic()
        if watched and (image is not self._drawn[0] or started_s - self._drawn[1] > REDRAW_S):
            self._drawn = (image, started_s)
            t_s = to_seconds(image.header.stamp) if image else self.now_s()
            pixels = draw_overlay(self._scene, pixels_or_warning(self, image) if image else None)
            self._overlays.publish(to_image(pixels, t_s, FRAME))
            self.vitals.took("drawing", time.monotonic() - started_s)
            self.count_frame(t_s)

    def _on_image(self, message: Image) -> None:
        self._image = message

    def _show_board(self) -> None:
        values = jetson.read_board()
        self.diagnose(f"{self.get_namespace().rstrip('/')}/jetson", values, jetson.overheating(values))


def main() -> None:
    run_node(ViewerNode)
