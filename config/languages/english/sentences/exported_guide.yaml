# What `procagent export` writes into a guide, for the assistant to say or to tell its models.
context: "The person is working on: {task}."
all_done: "{task}: all done."
numbered_title: "{title} ({number} of {count})"
step_finished: "the step to {title} is finished"
question: "Does the picture show that this holds: {condition}? Answer only ready, not ready or unclear."
mistake: "Avoid: {mistake}"
step_done: "That is done. Say next."
step_skipped: "That step is skipped."
