# Injuries, danger and calls for another person (dialogue/trouble.py). None may say that help is coming.
urgent: Stop, and get help now. I have put out an urgent call, but do not wait for it.
paused: The run is paused.
not_paused: I could not pause the run.
called: I have put out a call. Nobody has answered it yet.
unanswered: Nobody has answered the call yet. If it cannot wait, fetch someone yourself.
none_raised: I have called nobody.
seen: Someone has seen your call.
seen_by: "{name} has seen your call."
withdrawn: Good. I have cancelled the call.
no_such_call: No such call is open.
none_needed: Good.
still_paused: Say resume when you are ready.

# When it is not clear
is_hurt: Are you hurt, or in danger?
cancel_urgent: Shall I cancel the urgent call?
resume_anyway: Nobody has answered your urgent call. Are you fit to go on?
say_so_if_hurt: If you are hurt, say "I am hurt".
wants_someone: Shall I call someone?
or_call: If that does not help, ask me to call someone.
no_advice: My notes have no advice on that. Shall I call someone?
