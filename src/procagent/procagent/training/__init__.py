"""`procagent train`: fits a task to labelled demonstrations. `trainer` is the way in."""
