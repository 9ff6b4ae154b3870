"""`procagent bench`: each figure is a ratio of two runs on the same machine, models and rendered video."""
