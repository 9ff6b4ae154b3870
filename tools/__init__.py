"""Scripts for developers: setting up the workspace, rendering the demo, and measuring the figures in the docs."""
