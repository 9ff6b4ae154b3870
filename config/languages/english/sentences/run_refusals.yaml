# Why the task model turns down a control, an answer or a new run.
no_run: No task is running.
still_starting: I am still starting.
another_run: Another run is going on; cancel it first.
run_over: The run is over.
step_changed: The step has changed since you said that.
already_paused: It is already paused.
not_paused: It is not paused.
question_closed: That question is no longer open.
no_word_in_guide: In a guide I cannot take your word for a step. You can say undo or skip.
unknown_step: No step is called '{step}'.
done_only_once: That step is done only once.
done_at_most: That step is done {most} times at most.
nothing_in_hand: No step is under way.
not_complete: This step is not complete yet.
nothing_to_skip: No step is left to skip.
nothing_to_undo: There is nothing to undo.
needs_value: I need the value for the step to {step}, and not only your word.
needs_signal: The step to {step} is done by its tool. If that does not work, you can say skip.
needs_time: The time to {step} is not up yet.
no_value_wanted: No step is waiting for a value.
value_from_tool_only: This value has to come from its tool or the camera.
decides_later_steps: Later steps depend on this value, so it cannot be skipped.
acknowledge_first: First tell me that you have understood the warning.
not_done_yet: The step to {step} has not been done.
no_such_work: That is not a step to be done.
no_rework_in_guide: In a guide I can only undo the last step.
bad_timer: A timer runs for 1 second to 24 hours.
too_many_timers: I can keep {most} timers at most.
no_timer: You have not set a timer.
