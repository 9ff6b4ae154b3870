# What the assistant says when a node or a model fails, and when it is back (dialogue/recovery.py).
resumed: I was interrupted, and have picked up where we were.
ended_meanwhile: I was interrupted.
run_lost: I was interrupted, and could not pick up where we were.
offer_resume: "It is paused: say resume."
offer_restart: Say restart to begin again.
still_starting: I am still starting.
no_run: No task is running yet.
task_model_silent: The task model does not answer.
language_model_lost: My language model is not answering. I can still follow you, and tell you where you are.
language_model_back: My language model is back.
verifier_lost: My vision model is not answering, so I cannot check what I see. I will keep trying.
verifier_back: My vision model is back.
verifier_not_installed: My vision model is not installed yet, so I cannot answer questions about the picture. I can follow you, and answer from the task's notes.
verifier_not_installed_cause: my vision model is not installed yet
journal_lost: "I cannot save your progress: {cause}. I will go on following you."
record_lost: "I cannot write this run's record: {cause}. I will go on following you."
media_lost: "I have stopped keeping pictures and sound: {cause}. I will go on following you."
journal_back: Your progress is being saved again.
