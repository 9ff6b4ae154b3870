"""Narrated demonstrations, saved as evidence packets. See docs/write-tasks/capture.md."""
