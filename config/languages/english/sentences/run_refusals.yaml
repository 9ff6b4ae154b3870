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
