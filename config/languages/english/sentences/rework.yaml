# Taking a step back (dialogue/announcements.py and dialogue/progress_reports.py).
told: I have taken back the step to {step}.
seen: It looks like you have taken back the step to {step}. If not, say undo.
reopened: You will also have to {steps} again.
question: The step to {step} came after it. Have you taken that back too?
which: "Which step do you mean: to {steps}? Say redo, and its name."
confirm: Shall I take back the step to {step}?
