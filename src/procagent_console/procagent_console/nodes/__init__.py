"""The console, recorder, terminal and viewer nodes, and their parts."""
