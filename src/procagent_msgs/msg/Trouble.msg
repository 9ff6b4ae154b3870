# A call for help. It is sent when it is raised, and again with the same id when its status changes.
# A transient-local reader also gets the last 50.

std_msgs/Header header
uint64 id
string run_id  # empty with no run
string step    # that was in hand, if any

bool urgent  # the person is hurt or in danger. Otherwise they want another person
string text  # what they said

uint8 RAISED=0
uint8 ACKNOWLEDGED=1  # through dialogue/acknowledge
uint8 WITHDRAWN=2     # by the person
uint8 status

string by  # who acknowledged it, if they said
