"""What has happened in a run: its steps, questions and mistakes, and what undo goes back to."""
