"""The node graph, described once for `ros2 launch` and for `procagent run`.

`ros2 launch` imports this with the system's Python, outside .venv, so it uses the standard library only.
"""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from procagent_runtime.host import console_token
from procagent_runtime.host.addresses import CAMERA_ADDRESS, is_rtsp, without_secrets

OFF = "off"
TASK, REPLAY, CAPTURE, STATION, SCENARIO = "task", "replay", "capture", "station", "scenario"
# A bag's clock stays in its namespace, so that two stations can replay at once.
REMAPPINGS = (("/clock", "clock"),)


@dataclass(frozen=True)
class GraphOptions:
    """All that a command or a launch file chooses about a graph. Most fields become parameters of the same name."""

    task: str = ""
    camera: str = ""
    video: str = ""
    bag: str = ""
    topic: str = ""
    profile: str = ""
    tracker: str = ""
    strictness: float = 0.5
    autostart: bool = True
    microphone: str = ""
    loudspeaker: str = ""
    guides: str = ""
    output_root: str = ""
    allow_draft: bool = False
    mode: str = TASK
    console: str = ""
    tasks: str = ""
    record_to: str = ""
    variant: str = ""
    scans: bool = False  # a step may read a barcode
    is_guide: bool = False
    operator: str = ""
    serial: str = ""
    keep: str = ""
    is_trial: bool = False  # of an evaluation or a benchmark
    large_models: bool = True  # False: it does without the language and vision models, which are not installed yet

    @property
    def camera_off(self) -> bool:
        return self.camera == OFF

    @property
    def keeps_records(self) -> bool:
        return not self.is_trial and self.mode not in (CAPTURE, SCENARIO)

    @property
    def has_verifier(self) -> bool:
        """A guide takes nobody's word, so with the camera off its pictures must come from another program."""
        return self.large_models and (self.is_guide or not self.camera_off)

    @property
    def plays(self) -> str:
        """What is played in place of a live camera: a recording's path, "scenario", or else ""."""
        if played := self.video or self.bag:
            return str(Path(played).expanduser().absolute())
        return SCENARIO if self.mode == SCENARIO else ""

    @property
    def use_sim_time(self) -> bool:
        """Whether the nodes go by a bag's clock. Capture never does: packets are dated by the wall clock."""
        return bool(self.bag) and self.mode in (TASK, REPLAY)


@dataclass(frozen=True)
class NodeSpec:
    """How to start one node."""

    package: str
    executable: str
    parameters: dict[str, str | bool | float]
    essential: bool  # the graph stops if this node cannot start
    environment: dict[str, str]


# Each node's package, executable and parameters.
NODES = (
    ("procagent_perception", "camera", ("profile", "camera", "video", "bag", "topic")),
    ("procagent_perception", "proposer", ("profile",)),
    ("procagent_perception", "verifier", ("profile",)),
    ("procagent_perception", "scanner", ()),
    ("procagent_perception", "capture", ("profile", "output_root", "autostart", "plays")),
    (
        "procagent_fsm",
        "task_model",
        (
            *("profile", "task", "guides", "allow_draft", "tracker", "strictness", "variant", "camera_off", "plays"),
            *("operator", "serial", "keep", "keeps_records"),
        ),
    ),
    ("procagent_agent", "agent", ("profile", "autostart", "has_verifier", "large_models", "plays")),
    ("procagent_agent", "listener", ("profile", "microphone")),
    ("procagent_agent", "speaker", ("profile", "loudspeaker")),
    ("procagent_console", "viewer", ()),
    (
        "procagent_console",
        "console",
        ("profile", "console", "tasks", "guides", "allow_draft", "camera_off", "output_root"),
    ),
    ("procagent_console", "recorder", ("record_to",)),
    ("procagent_console", "archive", ("profile",)),
)
# The nodes that each mode does without.
LEFT_OUT = {
    TASK: {"capture"},
    REPLAY: {"capture", "proposer"},
    CAPTURE: {"proposer", "verifier", "scanner", "task_model", "agent"},
    STATION: set(),
    SCENARIO: {"capture", "proposer", "camera", "listener", "speaker", "viewer", "console"},
}


def bag_folder(record: bool, record_to: str) -> str:
    """The folder that the recorder writes to, or "" for no recording."""
    return record_to or (time.strftime("procagent_%Y-%m-%d_%H-%M-%S") if record else "")


def describe_graph(options: GraphOptions) -> list[NodeSpec]:
    """The nodes that these options need."""
    devices = {"camera": options.camera, "listener": options.microphone, "speaker": options.loudspeaker}
    devices |= {"console": options.console, "recorder": options.record_to or OFF}
    if options.camera_off:
        devices["proposer"] = OFF
    if not options.has_verifier:
        devices["verifier"] = OFF
    if options.camera_off or not options.scans:
        devices["scanner"] = OFF
    if not options.keeps_records:
        devices["archive"] = OFF
    dispensable = {"viewer", "recorder", "scanner", "archive"}
    if options.mode != STATION:
        dispensable.add("console")
    # Narration and timers go on when a camera is lost. A recording that cannot be read is an error.
    if options.mode != TASK and not (options.video or options.bag):
        dispensable.add("camera")
    # The token is chosen here, so that an open page still works once the console has been started again.
    has_console = options.console != OFF and "console" not in LEFT_OUT[options.mode]
    environments = {"console": {console_token.SETTING: console_token.choose()}} if has_console else {}
    if is_rtsp(options.camera):
        environments["camera"] = {CAMERA_ADDRESS: options.camera}
        options = replace(options, camera=without_secrets(options.camera))
    return [
        NodeSpec(
            package,
            node,
            {name: getattr(options, name) for name in (*own, "use_sim_time")},
            node not in dispensable,
            environments.get(node, {}),
        )
        for package, node, own in NODES
        if node not in LEFT_OUT[options.mode] and devices.get(node) != OFF
    ]
