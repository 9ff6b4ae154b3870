"""A run from start to end: its life cycle, the person's answers, corrections and undo, and its journal."""
