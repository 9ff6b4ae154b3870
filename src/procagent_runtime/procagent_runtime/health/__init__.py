"""A node's health: its rates and latencies for /diagnostics, and outages for the person."""
