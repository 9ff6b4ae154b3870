"""A station that is driven from the web console: `ros2 launch procagent console.launch.py camera:=0`."""

from launch import LaunchDescription
from procagent.bringup.graph import STATION
from procagent.bringup.launch_description import RECORDS, TRACKING, describe_launch

ARGUMENTS = {
    "tasks": ("", "The task folders in this one are offered; by default the working folder"),
    "guides": ("", "The guides in this folder are offered; by default ./guides"),
    "allow_draft": ("false", "With true, tasks and guides run although they are not approved"),
    "output_root": ("", "Packets go to its sessions/ folder; by default ./artifacts"),
    **TRACKING,
    **RECORDS,
    "camera": ("", "A webcam's number or device, csi:N, rtsp://... or off; with no topic given, the browser's"),
    "microphone": ("browser", "A device's number or name, browser or off"),
    "loudspeaker": ("browser", "A device's number or name, browser or off"),
}


def generate_launch_description() -> LaunchDescription:
    return describe_launch(STATION, ARGUMENTS)
