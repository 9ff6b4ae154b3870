"""Reads written instructions, in any format, as one list of blocks. Teaching and the agent's notes both use it."""
