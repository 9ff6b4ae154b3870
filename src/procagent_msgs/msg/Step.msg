# One step of a procedure, as perception and viewers need it.

string id
string title
string looks_like  # what the camera sees while it is being done
string phase
uint32 count       # how often it has to be done
bool optional
float32 usual_s    # how long one repetition takes, with the pause after it; 0 if it has not been timed
