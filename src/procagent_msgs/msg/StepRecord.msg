# One repetition of a step, or one that is lacking.

string step

uint8 SEEN=0      # by the proposer
uint8 VERIFIED=1  # by the verifier
uint8 INFERRED=2  # not seen, but what followed implies it
uint8 TOLD=3      # on the person's word
uint8 SKIPPED=4   # not done, though a later step was, or left out on purpose
uint8 MISSING=5   # not reached
uint8 TIMED=6     # its timer ran out
uint8 basis

builtin_interfaces/Time began  # both zero if it was not done
builtin_interfaces/Time done
