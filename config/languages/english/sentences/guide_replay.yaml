# What is said around a guide's own messages while it is replayed (dialogue/guide_dialogue.py).
ready: "{guide} is ready. Say start replay."
inactive: "{guide} is inactive. Say start replay to begin."
running: "{guide} is running, at step {number} of {count}; current step: {step}."
paused: "{guide} is paused, at step {number} of {count}; current step: {step}."
step_complete: "Complete: say next."
step_changed: The step has changed since you said that. {status}
stopped: Replay stopped. Say start replay to begin again.
ended_unverified: "{guide} has ended with skipped steps, so it is not verified."
time_of_day: It is {hours}:{minutes}.
may_not_look: This step of the guide does not let me look.
may_not_read_timer: This step of the guide has no timer that I can read.
no_timer: No timer is running.
