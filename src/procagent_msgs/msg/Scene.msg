# Whether the proposer can tell the steps apart in what it sees. Published when that changes. Latched.

std_msgs/Header header  # the frame's
string run_id
bool familiar  # false if the scene is unlike the task's takes, or the task has not been trained
