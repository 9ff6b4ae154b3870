"""A run from start to end, the person's corrections to it, and its journal."""
