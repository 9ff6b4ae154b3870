"""Starting the node graph and keeping it up. `ros2 launch` imports this outside .venv."""
