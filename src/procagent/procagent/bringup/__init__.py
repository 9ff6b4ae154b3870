"""Starts the node graph and keeps it up.

`ros2 launch` imports all but preflight.py outside .venv, so they must need no package from there.
"""
