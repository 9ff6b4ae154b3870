# Answers that come from the run's state (dialogue/position.py and dialogue/state_answers.py).

# Where am I?
current: The current step is to {step}.
next: The next step is to {steps}.
none_after: No step comes after it.
not_needed: The step to {step} is not needed this time.
blocked: The step to {step} has failed too often, so the work cannot go on.
paused: We are paused.
tally: You have done {done} of {count} steps.

# May I?
allowed_now: You can {step} now.
allowed_after_this: Once you have finished this step, you can {step}.
not_yet: Before you {step}, you still need to {steps}.
not_yet_and_in_hand: Before you {step}, you still need to finish this step, then {steps}.
too_late: It is too late to {steps}.

# What is left?
none_left: No step is left.
one_left: 1 step is left.
many_left: "{count} steps are left."
only_this_left: 1 step is left, counting this one.
many_left_with_this: "{count} steps are left, counting this one."
still_needed: You still need to {steps}.
needed_after_this: After it, you need to {steps}.

# What is done?
none_done: No step is finished yet.
done_so_far: "Done so far: {steps}."
done: The step to {step} is done.
not_done: The step to {step} is not done.
done_times: The step to {step} is done {times}.
done_of_count: The step to {step} is done {done} of {count} times.
skipped: You chose to skip it.
skipped_times: You chose to skip it {times}.
last_done: The last step that you finished was to {step}.

# In what order? {place} is one or both of after_step and before_step; {need} is one of the three after those.
step_by_number: Step {number} is to {step}.
no_such_step: The list has only {count} steps.
all_optional: Every step is optional.
outline: There are {count} steps in all. You need to {steps}.
comes_before: The step to {earlier} comes before the step to {later}.
place_and_need: The step to {step} comes {place}, and {need}.
need_only: The step to {step} {need}.
after_step: after the step to {step}
before_step: before the step to {step}
is_optional: is optional
is_needed: is needed {times}
is_needed_at_least: is needed at least {times}

# How long?
duration_unknown: I do not know how long it takes.
step_duration: The step to {step} usually takes {duration}.
time_spent: You have been at it for {duration}.
rest_duration: The rest should take {duration}.
timer_running: The timer has {remaining} left, and has run for {elapsed}.
timer_expired: The timer has run out.

# What went wrong?
no_mistakes: I have no mistake on record.
many_mistakes: There were {count} mistakes. These are the last {told}.
out_of_turn: You started to {step} out of turn.
too_early: You started to {step} when you still had to {steps}.
put_right: That has been put right.
not_put_right: That is not put right yet.
owed: By my count, you still need to {steps}.
left_out: You chose not to {steps}.
