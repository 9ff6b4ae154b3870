# The assistant's questions other than alarms, and what it says when an answer does not fit.
check_in: I have seen no change for a while. {position} Is that still right?
cannot_see: "I cannot see this step: {step}. Have you done it?"
review_first: Did you start to {step} yet?
review_again: Did you start to {step} for the {ordinal} time?
not_seen_first: I have not seen you {step}. Have you done it?
not_seen_again: I have not seen you {step} for the {ordinal} time. Have you done it?
yes_or_no: Sorry, was that a yes or a no?
none_open: I have no question open.
declined: All right. Carry on.
finish: By my count, every step is done. Shall I end the run?
