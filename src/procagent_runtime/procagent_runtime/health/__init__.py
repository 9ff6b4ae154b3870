"""A node's rates and outages, for diagnostics and for the person."""
