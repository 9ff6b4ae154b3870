"""`procagent teach`: from demonstrations to a draft task. See docs/write-tasks/teaching.md."""
