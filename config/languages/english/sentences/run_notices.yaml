# What the task model says of a task that is not trained, a step that is blocked, and a run's result.
untrained: "'{task}' has not been trained, so the camera cannot tell its steps apart, and it needs your word."
trained_on_rendered: "'{task}' was trained on rendered video only, so expect it to miss and confuse steps on real footage."
how_to_train: Record a few takes with your camera and run `procagent train`.
unknown_duration: The timer cannot start, because its duration is not known.
unknown_question: I cannot check this step, because its question is not known.
completed: Every step was done.
incomplete: The run ended short of {steps}.
cancelled: The run was cancelled.
late: The run ended with {steps} done too late.
no_publisher: Nothing is publishing on {topic}.
unknown_type: I cannot read {topic}, because its type {type} is not installed here.
no_field: The messages on {topic} have no number, text or truth value called {field}.
unusable_signal: The messages on {topic} do not hold the kind of value that this step needs.
disk_nearly_full: the disk is nearly full
media_limit: they have reached this station's limit
