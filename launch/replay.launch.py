"""Replay an approved guide: `ros2 launch procagent replay.launch.py guide:=tea_making`."""

from launch import LaunchDescription
from procagent.bringup.graph import REPLAY
from procagent.bringup.launch_description import RECORDS, SERIAL, describe_launch

ARGUMENTS = {
    "guide": (None, "An approved guide's name, id or file"),
    "guides": ("", "The folder in which guides are found by name; by default ./guides, then the shipped ones"),
    "allow_draft": ("false", "With true, it runs although it is not approved"),
    "autostart": ("false", "With true, it does not wait for 'start replay'"),
    **RECORDS,
    **SERIAL,
}


def generate_launch_description() -> LaunchDescription:
    return describe_launch(REPLAY, ARGUMENTS)
