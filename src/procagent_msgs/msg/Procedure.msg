# The procedure of the current run or, with no run_id, the guide that waits to be started. Latched.

string run_id
string id
string name
Step[] steps
bool needs_proposer        # false if every step has evidence of its own
string nothing_looks_like  # what the camera sees while no step is being done; empty if the camera is off

string path    # of the task file, on the task model's host
string source  # the task file's text, as it was when the run started
string sha256  # of that file's bytes

string[] notes_paths # notes and manuals, on the task model's host
string weights_path  # the trained proposer, on the task model's host; empty for zero-shot
float32[4] crop      # left, top, right and bottom of the workspace, as fractions of the frame
float32 window_s     # the length of the vote's window
string warning       # why recognition may be poor; empty if there is no known reason
