# The questions that come before a command that loses progress, and the replies once a command has taken effect.
confirm_stop: Do you want to end this run?
confirm_restart: Do you want to start the whole task again?
confirm_pause: Do you want to pause?
confirm_resume: Do you want to carry on?
confirm_undo: Do you want me to take back the last step?
confirm_skip: Do you want to skip the step to {step}?
confirm_skip_of_due_step: I can only skip the step that is due. Do you want to skip the step to {step}?

# A sentence on the current and the next step follows most of these.
corrected: Thank you.
skipped: I have skipped the step to {step}.
restarted: Starting again.
undone: Undone.
answer_undone: I have forgotten your answer.
paused: Paused. Say resume when you are ready.
resumed: I am watching again.
resumed_by_word: We carry on.
