"""The ROS plumbing of every node: its base class, process, names, QoS, workers and conversions."""
