# What matching needs to know of the language (wording/words.py and wording/mentions.py).

# Words that say nothing of the topic
function_words:
  - an?|the|my|your|its?|this|that|these|those|there|here|i|you|we|me|they|them|their|one|each|any|some|all
  - in|on|up|out|of|to|at|by|for|from|with|into|as|so|and|or|but|if|then|than|when|while|until
  - is|are|am|be|was|were|been|do|does|did|have|has|had|can|could|should|would|will|may|must|need|needs
  - what|which|how|why|where|who|now|yet|just|only|very|too|also|please|make|sure|s|t|ve|ll|re|m|d
negation: \b(?:not|no|never|avoid|without|cannot|dont)\b|n't\b

# Removed from a word, one after another, to give its stem. The last is the second of a doubled letter.
endings:
  - (?<=\w{3})(?:ed|ing|s)$
  - e$
  - (?<=(\w))\1$

# These tell steps apart, as in "the left thumb", but are just as likely to mean something else.
vague: [left, right, back, next, first, last, step, time, done, finish, start, put, get, take, go, work, person]

# What the speech recognizer is told to expect
recognizer: {language: en}

# What comes before an apostrophe that a hasty typist has left out
lost_apostrophe:
  - \b(?:do|does|did|is|are|was|has|have|wo|ca|could|should|would)n(?=t\b)
  - \b(?:what|that|where|there|how|who|let)(?=s\b)|\bi(?=(?:m|ve)\b)|\b(?:they|you)(?=(?:re|ve|ll)\b)|\bwe(?=ve\b)
  - \bit(?=s (?:a|an|the|not|all|in|on|off|out|too|so|still|done|\w+ing|\w+ed)\b|s$)
