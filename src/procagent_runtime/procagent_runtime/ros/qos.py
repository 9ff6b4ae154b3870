"""The quality of service of each kind of topic."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NEWEST = QoSProfile(depth=1)  # not latched: a reader must not be handed a state that may no longer hold
EVENTS = QoSProfile(depth=200)
# Readers may ask for the backlog, so that a console that joins late misses nothing.
TRANSCRIPT = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A slow reader wants the newest frame and no other; a reliable writer matches every reader, RViz included.
FRAMES_IN = QoSProfile(depth=2, reliability=ReliabilityPolicy.BEST_EFFORT)
FRAMES_OUT = QoSProfile(depth=2)
