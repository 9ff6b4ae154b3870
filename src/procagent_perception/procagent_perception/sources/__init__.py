"""Where frames come from: a webcam, a video, a rosbag or a captured packet. `source.Source` chooses among them."""
