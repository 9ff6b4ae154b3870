"""The files of a task (task.yaml, guides, fit.yaml), and finding a task by its name."""
