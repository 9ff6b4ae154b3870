# One word for each intent, for routing by the language model (routing/arbiter.py and routing/router.py).

# The labels of prompts/route.txt and prompts/topic.txt. Each must be one token in common vocabularies.
# In `routes`, look stands for both visual intents, and notes for all the other questions.
routes: {next: next, skip: skip, restart: reset, stop: stop, undo: back, pause: wait, resume: continue, correct: wrong,
  repeat: again, look: look, notes: answer}
topics: {upcoming: next, left: left, done: done, allowed: allowed, order: order, time: time, errors: mistake,
  notes: other}

# Said alone, these need no model even where there is no classifier.
command_names: {next: next, skip: skip, restart: restart, stop: stop, undo: undo, pause: pause, resume: resume,
  correct: correct, repeat: repeat, status: status}
