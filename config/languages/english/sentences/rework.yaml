# Taking a step back (dialogue/announcements.py and dialogue/bench_requests.py).
told: I have taken back the step to {step}.
seen: It looks like you have taken back the step to {step}. If not, say undo.
reopened: You will also have to {steps} again.
question: The step to {step} came after it. Have you taken that back too?
which: "Which step do you mean: to {steps}? Say take back, and its name."
