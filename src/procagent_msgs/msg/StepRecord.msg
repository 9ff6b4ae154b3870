# One repetition of a step, an attempt at one, or one that is lacking.

string step

uint8 SEEN=0      # by the proposer
uint8 VERIFIED=1  # by the verifier
uint8 INFERRED=2  # not seen, but what followed implies it
uint8 TOLD=3      # on the person's word
uint8 SKIPPED=4   # not done, though a later step was, or left out on purpose
uint8 MISSING=5   # not reached
uint8 TIMED=6     # its timer ran out
uint8 SIGNALLED=7 # by a message on a topic
uint8 LATE=8      # done, but after its deadline

# These do not count as done.
uint8 UNFINISHED=9     # in hand when the run was stopped; it has `began` only
uint8 TAKEN_BACK=10    # done, and taken off again
uint8 REJECTED=11      # a value that was not accepted
uint8 DECLINED=12      # never in a report
uint8 ACKNOWLEDGED=13  # the step's warnings
uint8 basis

builtin_interfaces/Time began  # both zero if it was not done
builtin_interfaces/Time done
