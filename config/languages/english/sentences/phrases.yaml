# Lists, counts and lengths of time, which fill the slots of other sentences (wording/phrases.py).
and: and
or: or
other_steps: do {count} other steps
numbered_step: "{step} ({number} of {count})"
repeated_step: "{step} {times}"
once: once
times: "{count} times"
once_more: once more
more_times: "{count} more times"
about_seconds: about {count} seconds
about_minutes: about {count} minutes
one_hour: 1 hour
hours: "{count} hours"
one_minute: 1 minute
minutes: "{count} minutes"
one_second: 1 second
seconds: "{count} seconds"
