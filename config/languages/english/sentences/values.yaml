# Asking for a value, reading it back and judging it (the task model's text/answers.py, and dialogue/values.py).
give_number: Tell me the number.
give_number_in: Tell me the value in {unit}.
give_choice: Say {options}.
give_serial: Give me its serial number.
show_display: Let me see the display.
show_code: Hold its code up to the camera.
await_tool: I will wait for the tool.
await_tool_or_word: I will take the tool's result, or your word for it.
limits: It must be {limits}.

# {limits} is one of these.
between: between {least} and {most}
at_least: at least {least}
at_most: at most {most}

# When it is not clear
one_number: Give me one number.
wrong_unit: I cannot use {unit} here.
ambiguous_comma: The comma could mark thousands or decimals. Write the number without it, or with a point.
read_back: I heard {value}. Is that right?
read_back_out_of_range: I heard {value}, but it must be {limits}. Did I hear that right?
which_reading: That could be {value} or {rival}. Do you mean {value}?
say_again: Then give me the value again.

# What became of it
taken: Recorded {value}.
out_of_range: "{value} is out of range: it must be {limits}."
not_accepted: "I have recorded {value}, which does not pass."
not_a_serial: "{value} is not a serial number of the right form."
held: Put it right, and give me the new value.
retry: This will be try {number} of {tries}.
out_of_tries: That was the last of {tries} tries.
no_way_out: Do not go on. Get help, or say stop to end the run.
