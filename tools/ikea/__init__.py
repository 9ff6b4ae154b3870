"""Fits the shipped LACK tasks to IKEA ASM, and scores and tunes the trackers on it. See docs/evaluate/results.md."""
