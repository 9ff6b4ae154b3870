# A step that has evidence of its own: a visual question, a value, a signal, a timer or the person's word.

string step
uint32 visit   # from 1; rises each time that a step is entered in this run
bool complete  # it is proven, and waits for "next"

string answer  # the last observation
uint32 streak  # accepted observations in a row
TimerReading[<=1] timer
string problem  # why the step is blocked, if it is
