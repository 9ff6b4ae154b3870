# Requests for a timer (routing/timer_requests.py).
request: '\btimer\b|\b(?:remind me|tell me|let me know|call me|warn me|give me a (?:shout|nudge|beep)|ping me|buzz me|shout|beep) (?:in|after|when)\b|^(?:please )?(?:time|count down) '
start: \b(?:set|start) (?:me )?(?:a|another) timer\b
cancel: \b(?:cancel|stop|clear|delete|forget|turn off|scrap|kill|ditch|drop|bin|lose|end) (?:(?:the|my|that|all) )*timers?\b
about_a_timer: ^(?:how|what|is|was|has|did|does|why|when|should|do i)\b

# "a" or "an" where it means one
one: (?<!half )(?<!of )\ban? (?=(?:second|minute|hour)\b)
