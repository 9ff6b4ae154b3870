"""Record narrated demonstrations: `ros2 launch procagent capture.launch.py output_root:=evidence`."""

from launch import LaunchDescription
from procagent.bringup.graph import CAPTURE
from procagent.bringup.launch_description import describe_launch

ARGUMENTS = {
    "output_root": ("", "Packets go to its sessions/ folder; by default ./artifacts"),
    "autostart": ("false", "With true, it does not wait for 'start capture'"),
}


def generate_launch_description() -> LaunchDescription:
    return describe_launch(CAPTURE, ARGUMENTS)
