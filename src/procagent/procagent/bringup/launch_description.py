"""The graph as a launch description, which the files in launch/ share.

`ros2 launch` imports this with the system's Python, outside .venv, so it needs ROS and the standard library only.
"""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_prefix
from launch.actions import DeclareLaunchArgument, ExecuteProcess, GroupAction, OpaqueFunction, Shutdown, TimerAction
from launch.logging import get_logger, launch_config
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import Action, LaunchContext, LaunchDescription
from procagent_runtime.host.claims import claim_graph
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.host.network import confine
from procagent_runtime.host.paths import config_dir

from .graph import CAPTURE, OFF, REMAPPINGS, STATION, TASK, GraphOptions, bag_folder, describe_graph
from .respawn import Supervisor

Arguments = Mapping[str, tuple[str | None, str]]  # each one's default, if it has one, and its description
RECORDINGS: Arguments = {
    "video": ("", "A video file, played in real time"),
    "bag": ("", "A rosbag, played in real time; a run then has sim time"),
}
TRACKING: Arguments = {
    "tracker": ("", "belief, or the paper's vote; by default the profile's"),
    "strictness": ("0.5", "From 0, which hardly ever interrupts, to 1"),
}
RECORDS: Arguments = {
    "operator": ("", "Who does the runs, for their records"),
    "keep": ("", "pictures, sound or both, joined by a comma: what is kept of each run"),
}
SERIAL: Arguments = {"serial": ("", "The serial number of the first run's unit")}
COMMON: Arguments = {
    "camera": ("", "A webcam's number or device, csi:N, rtsp://..., browser or off; with no source given, /dev/video0"),
    "topic": ("", "Another driver's raw or compressed image topic, or with bag:= the topic to read"),
    "microphone": ("", "A device's number or name, a WAV file, browser or off; by default the system's"),
    "loudspeaker": ("", "A device's number or name, a new WAV file, browser or off; by default the system's"),
    "profile": ("", "A shipped profile or a file; by default this machine's"),
    "namespace": ("", "The workstation's namespace"),
    "console": ("", "The web console: PORT, lan[:PORT] with TLS, or off; by default on loopback"),
    "record": ("false", "With true, the graph's topics go to a rosbag in the working folder"),
    "record_to": ("", "Record, to this new folder"),
    "rviz": ("false", "With true, RViz shows the overlay and the task's graph"),
    "rqt": ("false", "With true, rqt shows the overlay, the diagnostics and a service caller"),
}
SWITCHES = ("autostart", "allow_draft", "record", "rviz", "rqt")
BOOLEANS = ["true", "false", "True", "False"]
VERBS = {CAPTURE: "capture", STATION: "console"}


@dataclass(frozen=True)
class Scope:
    """The launch configurations and the environment that the groups around an included launch file have set.

    They are copied, because those groups have ended by the time that a node is respawned.
    """

    configurations: dict[str, Any]
    environment: dict[str, str]

    def enter(self, context: LaunchContext) -> None:
        context.launch_configurations.update(self.configurations)


def describe_launch(mode: str, own: Arguments) -> LaunchDescription:
    """The launch description of a graph in this mode, with the common arguments and the file's `own`."""
    # `own` comes first to be listed first, and last so that its defaults win.
    arguments = {**own, **({} if mode == STATION else RECORDINGS), **COMMON, **own}

    def nodes(context: LaunchContext) -> list[ExecuteProcess]:
        scope = Scope(dict(context.launch_configurations), dict(os.environ))
        return _nodes(mode, {name: scope.configurations[name] for name in arguments}, scope)

    declared = [
        DeclareLaunchArgument(
            name, default_value=default, description=text, choices=BOOLEANS if name in SWITCHES else None
        )
        for name, (default, text) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _nodes(mode: str, given: dict[str, Any], scope: Scope) -> list[ExecuteProcess]:
    namespace = given.pop("namespace")
    switches: dict[str, Any] = {name: given.pop(name).lower() == "true" for name in SWITCHES if name in given}
    rviz, rqt = switches.pop("rviz"), switches.pop("rqt")
    given["record_to"] = bag_folder(switches.pop("record"), given["record_to"])
    if mode == STATION:
        switches["autostart"] = False
        if not (given["camera"] or given["topic"]):
            given["camera"] = BROWSER
    task = given.pop("task", None) or given.pop("guide", "")
    # The command fetches missing models, and gives one message where each node would give its own.
    flags = ["--dry-run", "--json", *(f"--{name.replace('_', '-')}={value}" for name, value in given.items())]
    if switches.get("allow_draft"):
        flags.append("--allow-draft")
    words = [VERBS[mode], *flags] if mode in VERBS else ["run", *flags, "--", task]
    done = subprocess.run(
        [f"{get_package_prefix('procagent')}/lib/procagent/procagent", *words], stdout=subprocess.PIPE
    )
    if done.returncode:
        raise RuntimeError("the graph was not started")
    needed = json.loads(done.stdout)["nodes"]
    for held in claim_graph(needed, f"{scope.configurations.get('ros_namespace', '')}/{namespace}"):
        held.detach()  # it lasts as long as the launch
    if "proposer" in needed and mode != STATION:
        mode = TASK
    if "camera" not in needed:
        given["camera"] = OFF
    if "strictness" in given:
        given["strictness"] = float(given["strictness"])
    options = GraphOptions(task, **given, **switches, mode=mode, scans=True, is_guide="verifier" in needed)
    viewers = []
    if rviz:
        viewers.append(_rviz(namespace, options.use_sim_time))
    if rqt:
        viewers.append(_rqt(namespace))
    # The graph stays up for other tasks, which may need these two.
    graph = [spec for spec in describe_graph(options) if spec.executable in (*needed, "proposer", "scanner")]
    return viewers + [_node(Supervisor(spec), namespace, scope) for spec in graph]


def _node(supervisor: Supervisor, namespace: str, scope: Scope) -> ExecuteProcess:
    """One node, under its supervisor. Launch's own `respawn=True` cannot tell bad input from a crash."""

    def on_exit(event: Any, context: LaunchContext) -> list[Action]:
        if context.is_shutdown:
            return []
        decision = supervisor.on_exit(event.returncode)
        for message in decision.messages:
            get_logger("procagent").warning(message.removeprefix("warning: "))
        if decision.stop_status is not None:
            return [Shutdown()]
        if decision.respawn_in_s is None:
            return []
        respawn = GroupAction([OpaqueFunction(function=scope.enter), _node(supervisor, namespace, scope)])
        return [TimerAction(period=decision.respawn_in_s, actions=[respawn])]

    spec = supervisor.spec
    return Node(
        package=spec.package,
        executable=spec.executable,
        namespace=namespace or None,
        # With its type stated, camera:=0 stays text.
        parameters=[{key: ParameterValue(value, value_type=type(value)) for key, value in spec.parameters.items()}],
        remappings=list(REMAPPINGS),
        env=scope.environment | supervisor.environment,
        output="screen",
        on_exit=on_exit,
    )


def _rviz(namespace: str, use_sim_time: bool) -> ExecuteProcess:
    _prefix_of("rviz2")
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=namespace or None,
        arguments=["--display-config", str(config_dir() / "viewers/procagent.rviz")],
        parameters=[{"use_sim_time": use_sim_time}],
        remappings=list(REMAPPINGS),
        env=_confined(),
    )


def _rqt(namespace: str) -> ExecuteProcess:
    for plugin in ("rqt_image_view", "rqt_runtime_monitor", "rqt_service_caller"):
        _prefix_of(plugin)
    # rqt's image view ignores a namespace, so it gets a copy of the perspective with the topic in full.
    text = (config_dir() / "viewers/procagent.perspective").read_text()
    copy = Path(launch_config.log_dir, "procagent.perspective")
    copy.write_text(text.replace("viewer/overlay", str(Path("/", namespace, "viewer/overlay"))))
    command = [f"{_prefix_of('rqt_gui')}/lib/rqt_gui/rqt_gui", "--perspective-file", str(copy)]
    return ExecuteProcess(cmd=command, env=_confined())


def _prefix_of(package: str) -> str:
    try:
        return str(get_package_prefix(package))
    except PackageNotFoundError:
        distro = os.environ.get("ROS_DISTRO", "DISTRO")
        debian_name = f"ros-{distro}-{package.replace('_', '-')}"
        raise RuntimeError(f"{package} is not installed: sudo apt install {debian_name}") from None


def _confined() -> dict[str, str]:
    """An environment that keeps a viewer's traffic on this device. Our own nodes confine themselves."""
    env = dict(os.environ)
    confine(env)
    return env
