# What the assistant says unasked as a run goes on (dialogue/announcements.py).
opening: "{task}: I am watching."
first_step: First, {steps}.
step_entered: Now {step}.
timer_set: I have set a timer for {duration}.
say_next_when_done: Say next when you have.
time_up: The time is up.
step_done: The step to {step} is done.
say_next: Say next.
unfamiliar_place: This does not look like the place that I was taught in, so I will ask you instead of counting.
all_done: "{task}: all done."
ended_incomplete: "{task}: the run is over, but {unseen}."
