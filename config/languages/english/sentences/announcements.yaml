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

# With no camera
opening_by_word: "{task}: tell me as you go."

# Choices
optional_step: "This step is optional: {step}."
say_next_or_skip: Say next when you have, or skip.
or_skip: Say skip to leave it out.
or_instead: Or say skip to {steps} instead.

# At the end
ended_short: "{task}: the run is over, but you still had to {steps}."
ended_late: "{task}: the run is over. The step to {steps} was done too late."
still_missing: You still have to {steps}. The run stays open until you say stop.
still_late: The step to {steps} was done too late. Say "redo {earlier}", or say stop to end the run.
stays_open: The run stays open until you say stop.
