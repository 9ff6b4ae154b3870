"""The command's own nodes, and the launcher that runs the graph around them."""
