# A timer or a deadline that runs beside the work.

uint8 STEP=0       # the step is done when it runs out
uint8 DEADLINE=1   # the step must be done before it runs out
uint8 ASKED_FOR=2  # the person set it, and it has no step
uint8 purpose

string step
uint32 duration_s
uint32 remaining_s  # rounded up
