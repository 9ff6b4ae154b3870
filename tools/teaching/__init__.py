"""Measures teaching, for the section "Teaching" of docs/evaluate/results.md."""
