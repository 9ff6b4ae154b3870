# The timers and deadlines that are running, the soonest first. Latched, and sent each second while there are any.

std_msgs/Header header
string run_id
Countdown[] countdowns
