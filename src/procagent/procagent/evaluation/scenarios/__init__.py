"""Replay scenarios and caption cases."""
