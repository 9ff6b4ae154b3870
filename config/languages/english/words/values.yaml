# A value in what a person says or types (the task model's text/answers.py).

# Words that may come with a number that has no unit
filler: >-
  it|it's|its|that|that's|this|the|a|an|is|was|at|to|of|i|i've|we|have|got|get|read|reads|reading|says|shows|shown|value|measured|measures|now|ok|okay|so|um|uh|about|exactly|done|no|sorry|actually|meant|mean|said|and|or|came|comes|out|ended|up|clicked|went|reached|weighs|result|all|they|are|were|i'm|getting|seeing|showing|yeah|right|well|on|over|here|there
question: \?|^(?:is|are|was|should|shall|can|could|do|does|did|what|which|how|why|where|when|would|will)\b
pronoun_one: '(?i)(?:(?<=\bthat )|(?<=\bthis )|(?<=\bthe )|(?<=\blast )|(?<=\bnext ))one\b(?! point| hundred| thousand)'
second_thought: '(?i)\b(?:no,? (?:sorry|wait|hang on|hold on)|sorry,? no|i mean|make that|scratch that|correction)\b\W*'
correction: ^no\W

# Removed from a word before it is compared with an option's
ending: (?<=\w{3})(?:ing|ed|s|y)$

# A serial number that is spelt out
serial_lead: "(?:the |its )?(?:serial(?: number)?|number|code|it'?s|it is)(?: is)?:? "
spelt: {dash: "-", hyphen: "-", minus: "-", slash: /, dot: ., point: ., underscore: _, oh: "0",
  alpha: A, bravo: B, charlie: C, delta: D, echo: E, foxtrot: F, golf: G, hotel: H, india: I, juliet: J, kilo: K, lima: L,
  mike: M, november: N, oscar: O, papa: P, quebec: Q, romeo: R, sierra: S, tango: T, uniform: U, victor: V, whiskey: W,
  x-ray: X, yankee: Y, zulu: Z}
