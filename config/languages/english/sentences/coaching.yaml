# The reply when the level of coaching is changed (dialogue/coaching.py).
each_step: I will tell you each step.
on_request: All right. I will speak only if you ask or go wrong.
silent: All right. I will be silent unless you ask.
how_to_change: You can ask me to tell you each step, to speak only if you go wrong, or to be silent.
fixed_in_guide: A guide always says each of its steps.
