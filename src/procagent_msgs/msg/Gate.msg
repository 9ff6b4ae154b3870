# What may be worked on at this moment, so that a tool is enabled only at its step.
# It is sent on each change and five times a second, and is not latched: take silence for an empty gate.

std_msgs/Header header
string run_id

string[] steps   # none during a pause, an alarm or an unacknowledged warning, or with no run
string[] tools   # the `tools` of those steps
string[] topics  # the topics that they listen to, as the task names them
