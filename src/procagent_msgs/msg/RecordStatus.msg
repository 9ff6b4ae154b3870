# The record of the current run or, with no run_id, whose the next will be. Latched.

string run_id
string operator_name
string serial

bool wants_pictures  # the task or the station says so. archive/status says whether they are being kept
bool wants_sound
string problem       # why records are not being written; empty if they are
