# Words that refine a command or a question once its intent is known (dialogue/).

# "Stop the guide" needs no confirmation. "Start this step again" does.
the_run: \b(?:guid\w+|replay|session|run|procedure|task|instructions|walkthrough|tutorial)\b
this_part: \bthis (?:step|one|part|bit)\b

# How the word begins that asks for help on each command
help_topics: {next: next, skip: skip, undo: undo, pause: paus, resume: resum, restart: restart, stop: stop,
  repeat: repeat}

# Questions about the state
neighbouring_step: ^(?:what|which)\b[^.,]*\b(?:after|follows|before)\b
last_step: \b(?:last|just|previous|before)\b
this_step: this step
whole_task: \b(?:whole|all|altogether|total|task|job|finished|take)\b
time_left: \b(?:left|remain\w*|longer|more)\b

# While a guide is replayed
start_replay: (?:start|begin|go)\W*
time_of_day: >-
  \b(?:what time is it|what(?:'s| is) the (?:current )?time)(?: now| please)?\W*$
