# Claims of progress, such as "I've done three legs" (routing/claims.py).

# The group `done` ends in the verb, and `what` is the rest.
claim: >-
  (?:(?:no|actually|but|wait|that'?s wrong)\W+)*i(?:'ve| have)? (?:(?:only|already|just) )*(?P<done>{verb})\b(?P<what>[^?]*)
verb: (?:haven'?t|have not|not|didn'?t|did not) \w+|done|did|put|finished|\w+ed
negated: \bnot\b|n'?t\b

# Words that need not belong to the step
ignored: an?|the|my|your|it|in|on|up|of|to|all|so|far|yet|now|only|already|times?
general_verbs: [done, did, do, put, finished, fitted]

# Words that stand for a count
none: [no]
all: [all]

# Signs of a single moment, and of a total. A count of one is a total only with `total_of_one`.
momentary_verbs: [put]
a_moment_ago: [just]
total: \b(?:only|so far)\b
total_of_one: \b(?:only|so far|done)\b
