"""What people are shown of a run: the overlay, the diagram, the report and its timeline."""
