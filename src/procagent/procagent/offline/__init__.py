"""The live graph's cores, run without ROS."""
