# The question that is asked when a step seems out of order, and what follows the answer (dialogue/alarms.py).
steps_missing: It looks like you have started to {step}, but {unseen}. Is that right?
too_often: It looks like you have started to {step} once too often. Is that right?
too_late: It looks like you have started to {step}, but it is too late for that step. Is that right?

# {unseen} is one or both of these.
never_seen: I have not seen you {steps}
partly_seen: I have only seen you {steps}
partial_count: "{step} {seen} of {count} times"

# After a yes. A step's own `recovery` takes the place of the first two.
noted: I have noted that. Check your work before you go on.
wait: Wait before you {step}.
put_right: That is put right.
put_right_and_allowed: That is put right. Now you can {step}.

# After a no.
dismissed: My mistake. Carry on.
