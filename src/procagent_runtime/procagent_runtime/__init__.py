"""What every ProcAgent package builds on: files, models, the language, this machine and ROS plumbing."""
