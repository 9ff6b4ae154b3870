"""Fits the shipped LACK tasks to the labels of IKEA ASM, and scores the trackers on it. See docs/contribute/tracker.md."""
