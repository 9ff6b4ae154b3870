"""Where frames come from: a camera, a video, a rosbag or a captured packet. `source.Source` chooses among them."""
