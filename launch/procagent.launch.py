"""Follow a task: `ros2 launch procagent procagent.launch.py task:=handwash camera:=0`."""

from launch import LaunchDescription
from procagent.bringup.graph import TASK
from procagent.bringup.launch_description import RECORDS, SERIAL, TRACKING, describe_launch

ARGUMENTS = {
    "task": ("lack_side_table", "A shipped task's id or a task folder"),
    **TRACKING,
    **RECORDS,
    **SERIAL,
    "variant": ("", "Options of the task's choices, joined by commas, so that it need not ask"),
    "allow_draft": ("false", "With true, it runs although it is not approved"),
    "autostart": ("true", "With false, the graph waits for a goal on task/run"),
}


def generate_launch_description() -> LaunchDescription:
    return describe_launch(TASK, ARGUMENTS)
