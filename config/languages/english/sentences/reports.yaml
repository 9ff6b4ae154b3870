# When a report of progress is not clear (dialogue/progress_reports.py).
is_done: Do you mean that the step to {step} is done?
is_not_done: Shall I count the step to {step} as not done?
tell_me_when_done: All right. Tell me when the whole step to {step} is done.
counted_already: I have that counted.
rest_not_counted: I have not counted the rest of the steps that you told me of.
