"""Measuring ProcAgent: the one scorer (scoring/), the paper's study, replay scenarios, and speed benchmarks."""
