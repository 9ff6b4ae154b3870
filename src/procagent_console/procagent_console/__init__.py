"""What people look at while ProcAgent runs: the terminal, the web console, RViz's views and the recorder."""
