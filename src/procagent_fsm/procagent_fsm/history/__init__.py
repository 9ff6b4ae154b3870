"""What has happened in a run, one part to a module. run_state.py holds the parts together."""
