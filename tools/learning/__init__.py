"""Measures learning from runs, on labelled takes and with a simulated person. See docs/records/learning.md."""
