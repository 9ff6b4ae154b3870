# Answers to a question of the assistant's (routing/yes_no.py).
yes:
  - y|yes|yeah|yep|yup|sure|indeed|exactly|definitely|please do
  - (?:that'?s |that is |you'?re )?(?:right|correct|true)
no:
  - n|no|nope|nah|not at all
  - (?:that'?s |that is |you'?re )?(?:wrong|incorrect|not right)

# What may come before the answer, and after it. "No, I did them all" is an answer; "no idea" is not.
filler: oh|oops|ah|um|uh|hm+|well|sorry|shoot|damn|crap|argh|ugh|whoops|dang
continuation: i|it|that|you|thanks|thank|sorry|please|yes|yeah|yep|no|do|don'?t|skip|stop|end|start

# A yes or a no that counts even late, or in a busy room
clear: (?:yes|no)\b
courtesy: please|thanks|thank you|sorry

# Answers only to "Have you done it?"
did: i (?:have|did)|(?:it'?s |it is |that'?s |all )?done
did_not: >-
  not yet|i (?:haven'?t|have not|didn'?t|did not)(?: yet)?

# Answers only to a warning
understood: (?:ok|okay|all right|alright|got it|(?:i )?underst(?:oo|an)d|i do|acknowledged?|noted|will do|roger)

unsure: \?|\b(?:not sure|don'?t know|no idea|maybe|what|how|which|why|where)\b
contradicts_yes: \b(?:no|that'?s wrong|you'?re wrong|not right|but|don'?t|never mind|wait|hold on|hang on|pause)\b
contradicts_no: \b(?:yes|(?:that'?s|you'?re) right|forgot|missed|skipped|my mistake|but)\b

# Speech that begins with one of these is not taken for the echo of the question (speech/echo.py).
never_an_echo: [yes, no, help, ow, ouch]
