# Answers to "and then?", "why?" and "which one?" (dialogue/follow_ups.py).
after_that: After that, {step}.
after_that_two: After that, {step}, then {next}.
nothing_after: Nothing comes after that.
because_order: The step to {earlier} must be finished before you {later}.
no_reason: My notes do not say why.
this_one: I mean the step to {step}.
