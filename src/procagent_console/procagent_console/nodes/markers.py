"""The task's graph as RViz markers."""

import math
import textwrap
import unicodedata

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from procagent_console.views.diagram import Diagram
from procagent_console.views.palette import BACK, MARKS, MUTED, TEXT, Colour
from procagent_console.views.scene import Scene, title_of

FRAME = "procagent"
BOX_W, BOX_H, LETTER = 4.0, 0.95, 0.34


def to_markers(scene: Scene, diagram: Diagram) -> MarkerArray:
    """A box and a label for each step and an arrow for each link, replacing all earlier markers."""
    scale, markers = diagram.scale, [Marker(action=Marker.DELETEALL)]
    for i, (row, (x, y)) in enumerate(zip(scene.rows(), diagram.places, strict=True)):
        box = _marker("steps", i, Marker.CUBE, MARKS[row.mark], BOX_W * scale, BOX_H * scale, 0.02)
        box.pose.position = Point(x=x, y=y)
        ink = TEXT if row.mark == "waiting" else BACK  # the other boxes are light
        # For text, x is the width of a space, which is otherwise far too wide.
        label = _marker("labels", i, Marker.TEXT_VIEW_FACING, ink, 0.4 * LETTER * scale, 0.0, LETTER * scale)
        label.pose.position = Point(x=x, y=y, z=0.1)
        label.text = f"{_legible(title_of(row.step))}\n{row.done}/{row.step.count} {row.mark.replace('_', ' ')}"
        markers += [box, label]
    for i, ends in enumerate(diagram.links):
        (x0, y0), (x1, y1) = (diagram.places[end] for end in ends)
        arrow = _marker("links", i, Marker.ARROW, MUTED, 0.04 * scale, 0.16 * scale, 0.18 * scale)
        edge = math.copysign(BOX_H * scale / 2, y1 - y0)
        arrow.points = [Point(x=x0, y=y0 + edge, z=-0.1), Point(x=x1, y=y1 - edge, z=-0.1)]
        markers.append(arrow)
    return MarkerArray(markers=markers)


def _marker(group: str, number: int, kind: int, colour: Colour, x: float, y: float, z: float) -> Marker:
    marker = Marker(ns=group, id=number, type=kind, scale=Vector3(x=x, y=y, z=z))
    marker.header.frame_id = FRAME
    marker.color = ColorRGBA(r=colour[0] / 255, g=colour[1] / 255, b=colour[2] / 255, a=1.0)
    return marker


def _legible(title: str) -> str:
    """The title shortened and in ASCII, which is all that RViz's font has."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))
    return textwrap.shorten(bare.encode("ascii", "replace").decode(), 30, placeholder="...")
