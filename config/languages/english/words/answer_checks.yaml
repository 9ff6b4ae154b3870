# What is looked for in a model's answer before it may be spoken (knowledge/checks.py).
leading_verdict: (?i)^(?:yes|no|sure|of course|absolutely)\s*(?:[,.!]\s*|$)
leading_yes: (?i)\W*yes\b
opposing_prefix: anti|counter|un|dis|non

# Signs that it repeats a guide's prompt, which was written for a model
prompt_wording: (?i)\w_\w|\bthe user\b|\bverified\b

# Order and counts, which only code may state
progress:
  - \b(?:next|now|already|so far|remain\w*|(?:is|are|have|steps?|more) left|to go|ready (?:to|for)|go ahead)\b
  - \b(?:move on|proceed|skip\w*|(?:first|second|third|last|final|previous|current) step|\w+ steps|more times?)\b
  - >-
    \byou(?:'ve| have|'re| are)(?: not| just| now)? (?:done|finished|\w+ed)\b
  - \b(?:is|are) (?:all )?(?:done|finished|complete\w*)\b
ordering: \b(?:before|after\w*|first|then|once|last|finally)\b

# In what is said of a picture
advice: \b(?:you|should|can|time to|needs? to)\b
fitted:
  - \b(?:attached|fitted|installed|assembled|screwed|mounted|done|missing|in place|flipped|added)\b
  - \b(?:is|are) (?:on|in)\b(?! (?:the|a|your|their|his|her) (?:floor|ground|rug|carpet|bench|box|hands?|left|right))
whole: \b(?:assembled|built|complete\w*|finished|ready)\b
every: \ball\b|s are\b
missing: missing
