# What `procagent teach` listens for in narration. Those without (?i), noise aside, are matched in lower case.

# Taken out first: sound effects, speakers' names, list marks and hesitations.
noise: '\[[^\]]*\]|\([^)]*\)|\N{EIGHTH NOTE}|^\W*(?:[A-Z]{2,}: |\d+[.)] )?|\b(?:u[mh]+|er)\b,? '
# Where one sentence goes on to the next step.
new_clause: '(?i)(?:,| and|, and) (?=(?:then|finally|after that)\b)'

# What surrounds a step's own words: "Okay, / first / I'm going to / rub the thumb / like this."
filler: [and, so, ok, okay, alright, all right, well, good, great, perfect, nice, yes, yeah, oh, oops, hm+, there we go, 'right(?=[,.])']
order:
  - '(?:the )?(?:first|next|last) (?:step|thing)(?: is(?: to)?)?'
  - 'first(?: of all|ly)?'
  - '(?:second|third)(?:ly)?(?=,)'
  - 'next(?: up| is| comes)?'
  - 'now(?: for)?'
  - then
  - after that
  - afterwards
  - finally
  - 'last(?:ly)?'
  - 'to (?:start|finish|begin)'
  - 'step (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)'
subject: '(?:(?:i|we|you)(?:''m|''re|''ll|''ve| am| are| will| can| should)?\b\W*)?(?:(?:just|also|now|going to|gonna|need to|have to|want to|let''?s|let us|let me(?: show you how to)?|please|(?:it''?s )?time to|go ahead and|(?:start|begin|finish) (?:by|with)|mov(?:e|ing) on to|go on to)\b\W*)*'
tail: '(?:[, ]+(?:is next|comes next|now|first|too|as well|like (?:this|so|that)|here))*\W*$'

# Sentences that announce no step.
chatter:
  - '^(?:hello|hi|hey|welcome|today|thanks|thank you|bye|my name|in this video|(?:you|we)(?: will|''ll) need an?)\b'
  - '\b(?:subscribe|for watching)\b'
  - '\?$'
finished: '(?:that''?s|that is|we''?re|we are|i''?m|you''?re|it''?s)? ?(?:all )?(?:it|all|done|finished)\W*'
advice: '(?:(?:you )?don''?t|do not|never|always|avoid|be|careful|watch out|make sure|remember|keep|try (?:to|not)|note|use(?!.* to )|if|because|until|it(?!''?s time)|its|this|that|these|they|there|you should|you(?:''ll| will) (?:see|feel|hear|know)|the \w+(?: \w+)? (?:should|must|will|is(?! next)|are))\b'

# A phrase such as "the other one" means the step before, if it refers back and has no new word but those of same_again.
refers_back: [same, other, again, another, repeat, one]
refers_back_opening: '^the '
same_again: [same, thing, again, other, another, side, hand, way, more, time, repeat, second, third, fourth, next, last]
other_side: [other]
sides: [left right, upper lower, front rear]

# The words of one item exclude one another, as those of sides do, and embeddings hardly tell them apart.
contrasts:
  - top bottom
  - inside outside
  - open close
  - hot cold
  - on off
  - in out
  - up down
  - red green blue yellow black white brown orange grey
undoing_prefixes: [un, dis]
# Number words that are as often pronouns.
not_counting: [one]

# From narration to a step's title.
no_instruction: '(?:the|an?|my|your|our|on|onto|for|with|(?!(?:br|str|wr|sw)ing\b)\w+ing)\b'
after_the_title: ',? (?:until|so that|because|making sure)\b'
pronoun_changes: {my: your, our: your}

# From narration to a step's knowledge. The group is the part that is kept.
done_when: '(?i)\b(?:until|(?:done|ready|finished) (?:when|once)) (.+)'
mistake: '(?i)avoid (.+)'
leading_order_words: '(?i)^(?:(?:and|so|ok|okay|first|next|now|then|after that|finally|last)\b[ ,]*)+'

# Labels in a step file that name no step.
idle_labels: ['', idle, na, n/a, none, nothing, background, '-']
