"""The web console's server, its protocol and its page. None of it imports ROS."""
