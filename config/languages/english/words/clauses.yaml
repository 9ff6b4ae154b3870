# Cutting an utterance into clauses, and telling a question (routing/clauses.py).
boundary:
  - '(?<=[?!.;]) |, | [-–—]+ '
  - ' (?=(?:and|but|so|then|also|now) (?:also |then )?{opener}\b)'
  - ' (?=no wait\b|wait no\b|actually (?:no|don''?t)\b|never mind\b)'
  # Recognizers often leave the first comma out.
  - '(?:(?<=^yes)|(?<=^no)|(?<=^yeah)|(?<=^nope)) (?=(?:i|it|they|the|all)\b)'
  - '(?:(?<=\bdone)|(?<=\bfinished)|(?<=\bnext)|(?<= on)|(?<= in)) (?=what''?s? (?:is )?(?:next|now|left)\b|how (?:many|much|tight|long)\b)'
opener: 'what|how|which|where|why|when|is|are|do|does|can|could|should|i|it|tell|skip|pause|call|set|only|just|don''t|the \w+(?: is|''s| are)'
conjunction: ^(?:(?:and|but|so|then|also|now|ok|okay|um|uh|oh|well) )+(?=\w+ \w)
interjection: (?:oh |no )*(?:wait|hang on|hold on|sorry)\W*
addition: ^(?:and|also)\b|\b(?:also|too|as well)\b

# A clause that cannot stand alone: "if I cut myself", "he said".
dependent: ^(?:(?:and|but|so) )?(?:if|unless|in case|suppose|once|after i|before i|when (?:i|it's|the|you))\b|\b(?:says?|said|told \w+|reads)$

question:
  - \?\W*$
  - ^(?:(?:and|so|but|ok|okay|um|well) )*(?:what|how|which|where|why|when|who|should|shall|am|is|are|was|does|(?:can|may|must|do|did|have|could|would|will) (?:i|we|it|you))\b
# These are requests, whatever their punctuation.
polite:
  - \b(?:can|could|would|will) (?:you|we|somebody|someone)\b|\bplease\b|\blet's\b|\bmind \w+ing\b|\bif you\b
  - \b(?:how about|why don't|why not|shall we|any chance|do you think|what do you say|would it be)\b
