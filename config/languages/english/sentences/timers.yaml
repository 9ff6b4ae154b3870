# Timers and deadlines that run beside the work (dialogue/timers.py).
how_long: Tell me for how long, as in "set a timer for five minutes".
cancelled: I have cancelled your timer.
own_up: Your timer for {duration} has run out.
own_left: Your timer has {duration} left.
step_up: The time to {step} is up.
step_left: The timer to {step} has {duration} left.
deadline_started: You have {duration} to {step}.
deadline_near: You have {duration} left to {step}.
deadline_passed: The time allowed to {step} has run out.
start_over: If you carry on, I will record it as late. To start the time again, redo the step to {step}.
