"""The figures of docs/write-tasks/teaching.md."""
