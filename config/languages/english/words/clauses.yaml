# Cutting an utterance into clauses, and telling a question (routing/clauses.py).
boundary:
  - '(?<=[?!.;]) |, | [-–—]+ '
  - ' (?=(?:and|but|so|then|also|now) (?:also |then )?{opener}\b)'
  - ' (?=no wait\b|wait no\b|actually (?:no|don''?t)\b|never mind\b)'
  - '(?:(?<=no wait)|(?<=wait no)|(?<=scratch that)|(?<=^hang on)|(?<=^hold on)|(?<=^never mind)) (?=\w)'
  # Recognizers often leave the first comma out.
  - '(?:(?<=^yes)|(?<=^no)|(?<=^yeah)|(?<=^nope)) (?=(?:i|it|they|the|all)\b)'
  - '(?:(?<=\bdone)|(?<=\bfinished)|(?<=\bnext)|(?<= on)|(?<= in)) (?=what''?s? (?:is )?(?:next|now|left)\b|how (?:many|much|tight|long)\b)'
# Where there is no punctuation, a clause begins with one of these, unless the word before it is one that `leads_on`.
run_on:
  - what(?:'s| is| are| do| does| now| next| comes| should| size| was)|how (?:many|much|long|tight|far|do|does|should|can|hot|big)|where(?:'s| is| are| do| does)
  - which (?:way|one|end|side)|is (?:that|it|this|there)|(?:do|can|should|shall|could|will) (?:i|we)|(?:can|could) you|does (?:it|that)
  - i've|i'm|i (?:have|had|need|took|put|did|just|only|haven't|didn't|forgot|think|want)|it's|that's|they're|let's|no need|still (?:need|got|have)|carry on|skip (?:it|this|that)|talk me|just (?:tell|shout|let me)|only (?:tell|speak)
leads_on:
  - if|when|once|until|unless|that|because|before|after|while|whether|like|as|than|think|reckon|know|sure|sorry|said|says?|tell|me|guess|mean|means|hope|see|check|wonder\w*|about|to|please|don't|not|i|we|you|just|can|could|should|will|shall|let's|might|maybe|probably
  - what|which|how|why|where|who|many|much|long|tight|far|hot|big|way|one|end|side|size|time|step|bit|part|the|an?|this|of|for|with|at|by|from|and|or|but|so|then|also|now|ok|okay|um|uh|oh|well|yes|no|right|hey|ah|oops|actually
# A clause that takes back what was said before it
# "Done. Oh no, I forgot the salt."
done_after_all_not: ^\W*(?:\w+\W+){0,3}(?:done|finished|next)\b\W+(?:oh|no|wait|hang|hold|oops|ah|actually|sorry|except|but)\b.*\b(?:forgot\w*|missed|not|still|haven't|didn't|isn't)\b(?!.*\?)
second_thought: (?:oh |um |uh )?(?:no,? wait|wait,? no|actually,? no|hang on,? no|no,? hang on|scratch that)\W*
# "Redo the gasket" takes that step back, and a picture is only wanted for a question or a request to look.
redo: ^(?:please |let's |i (?:need|want|have) to )?(?:redo|reopen|take back)\b(?! (?:everything|the whole|it all|that$|what))
asking: \b(?:what|how|which|where|when|whether|if|give|list|remind|status|progress|update|recap|summary|help|explain|lost|forgot\w*|remember|need|want|please|run me|walk me|go over|catch me)\b
looking: \b(?:look\w*|see|check|read|tell me|describe|identify|inspect|show\w*|camera|count|wonder\w*|sure|curious|know|idea|confirm|verify|eyes?|opinion)\b
opener: 'what|how|which|where|why|when|is|are|do|does|can|could|should|i|it|tell|remind|skip|pause|call|set|only|just|don''t|the \w+(?: is|''s| are)'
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
