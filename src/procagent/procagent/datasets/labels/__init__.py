"""Labels as other tools write them. Each module reads one kind of file; step_files.py chooses among them."""
