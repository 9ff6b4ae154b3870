# The count in a report of progress (routing/counts.py), and the words that do not name its step (wording/mentions.py).
pronoun_one: (?<!\bonly )\b(that|this|the|last|other|another|next|each|every|which|first|second|third|fourth|fifth|sixth) one\b
all: \b(?:all|both|every|each|rest|others|remaining|lot|last|final)\b
more: \b(?:another|more|other)\b
to_go: \b(?:to go|to do|left|missing|missed|forgot|short|still need)\b
off: \b(?:off|out|apart|remov\w+|un\w+ed)\b
not_taken_off: \b(?:tak(?:e|en|ing)|took|pull\w*|lift\w*|come|came|fall\w*|fell)\b.*\b(?:off|out|apart)\b|\b(?:remov\w+|redo\w*|un(?:screw|plug|bolt|did|do)\w*)
# What stands just before those words in "I didn't take it off", and not in "I shouldn't have taken it off".
denial_before: >-
  (?:n'?t|\bnot|\bnever|\bno need)(?: (?:even|ever|really|actually|yet|been|to|(?:need|have|want|going) to))* $
half: \bhalf\b
earlier: \b(?:already|earlier|before|did do|have done)\b
words_for_numbers: {couple: 2, pair: 2, none: 0, any: 0}
plural: \w{2,}[^s\W]s

# "Step three", "the third step"
step_number: \bstep (?:number )?(\w+)|\b(\w+)(?= step\b)
# All steps as far as one
through: \bfirst (\w+) steps\b|\bsteps \w+ (?:to|through) (\w+)|\b(?:everything|all) up to\b

general:
  - done|did|finish\w*|complet\w+|put|got|get|fit\w*|attach\w*|install\w*|mount\w*|add\w*|place|manag\w+|went|gone|made|makes?
  - take|took|taken|taking|pull\w*|remov\w+|redo\w*|undid|undone|came|come|fell|fallen|off|back|apart|again|over|down
  - yes|yeah|yep|no|nope|not|never|haven|hasn|didn|isn|aren|wasn|ok|okay|right|well|actually|oops|oh|sorry|wait|still|already|earlier
  - other|others|another|more|rest|remaining|last|next|both|every|half|far|go|left|step|steps|time|times|way|number|forgot|missed|missing
  - couple|pair|none|work\w*|doing|start\w*|let|thing|part|bit|everything|now|ones|lot|em|instead|used|nice|good|sorted|hang|alright|before|nah|cool|shoot|damn|crap|argh|ugh|whoops|dang|gotta|gonna
deed: \b(?:i|we)(?:'ve| have| had)? (?:just |already |only )*(\w+ed)\b
anew: \b(?:redo\w*|again|take back|reopen|rework|back (?:off|out))\b
# "No, three" and "make that five"
amendment: '(?:(?:no|sorry|oh|wait|actually|just|only|i mean|i meant|i said|make (?:it|that)|it''s|that''s)\W+)+[\w.]+(?: \w+){0,2}\W*'
