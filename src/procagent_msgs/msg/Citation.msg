# Where an answer is written. It is published just before that speech.
# A transient-local reader also gets the last 50.

uint64 speech_id
string source  # a file of the task's, and the place in it
