"""The dialogue: when the agent speaks, which sentence it chooses, and what it does after a mistake or a restart."""
