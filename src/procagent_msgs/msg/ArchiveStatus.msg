# What is being kept at this moment, and the work on past runs. Latched.

bool keeps_pictures
bool keeps_sound
string problem       # why pictures or sound that are wanted are not being kept
string pool_problem  # why the pool could not be brought up to date
string learning      # the file of the task that is learning from its runs, if any
