# Grammar that rules a command out, however much the words sound like one (routing/vetoes.py).
command:
  - next|continu\w+|advanc\w+|proceed\w*|(?:mov(?:e|ing)|go(?:ing)?) (?:on|ahead|along|forward)
  - skip\w*|bypass\w*|jump\w*|omit\w*|leave (?:\w+ ){0,2}out
  - restart\w*|reset\w*|(?:start|begin)\w* (?:\w+ ){0,2}(?:over|again|from)
  - stop\w*|quit\w*|exit|cancel\w*|abort|end|giv(?:e|ing) up|(?:shut|switch|turn) (?:\w+ )?(?:off|down)
  - undo\w*|revert|(?:go|going|take|roll) (?:\w+ )?back
  - paus\w+|wait|break|resum\w+|unpause|carry on|repeat\w*|say (?:\w+ )?again

# "Don't skip it". But "why don't we skip it" and "if you don't mind" are requests.
denied: >-
  (?<!why )\b{denial}\b(?! mind| suppose)(?: (?!so\b|and\b)[\w']+){0,4}? {command}
denial: not|never|no need|don'?t|won'?t|didn'?t|shouldn'?t|mustn'?t|wouldn'?t

# "She said to skip it". But "I said skip it" is a request.
reported: (?<!\bi )(?<!\bi just )(?<!\byou )(?<!\byou just )(?<!\bmind )\b{saying}\b[^.;?]*{command}
saying: said|says|saying|told|tells|telling|yell\w+|shout\w+|reckons|suggest(?:s|ed)

# "What if I skip it?"
asked_about: (?:^|(?<=[,.;!?] ))(?:(?:and|so|but|hey|ok|okay|um|uh|well|wait|just)\W+)*{question}\b[^.;?]*{command}
question:
  - (?:what|how)(?! about| do you say| say| was that| did you)|why(?! don| not)|when|which|where(?! were)|does
  - did|should|is (?:it|there)|if i|suppose|do (?:i|you|people)(?! mind| think you| think we)
  - (?:would|will)(?! you| it be)

# An utterance of several clauses. "He said, skip it" and "if it is dry, skip it" are framed, and ask for nothing.
clause_end: '[,.;!?] (?:(?:so|and|then|but) )?| so '
framing: \b(?:if|when|once|unless|after|suppose|say|says|said|told|tells|reads|word)\b
do_that: >-
  (?:(?:please|ok|okay|yes|just|let'?s|can you|could you|go ahead and) )*do (?:it|that|so)(?: now| please)*\W*

# A second opinion on injuries (routing/router.py). The first makes one likelier; with none of the second, it is asked about.
body: \b(?:in|into|on|over|through|across|up) my (?:\w+ )?(?:eyes?|face|mouth|throat|skin|neck)\b|\bmy (?:\w+ )?(?:hands?|fingers?|thumbs?|wrists?|arms?|foot|feet|toes?|legs?|knee|head|back|hair|chest|palm|knuckles?)\b
harm:
  - \b(?:my|me|myself|i|i'm|i've|he|she|he's|she's|his|her|him|someone|somebody|ow+|ouch|a+r?gh+|help|hurts?|hurting|pain\w*|blood|injur\w+|ambulance|medic\w*|first aid\w*|emergency|accident|unconscious|collapsed|trapped)\b
  - \b(?:fire|flames?|smok\w+|burn\w*|spark\w*|fumes|gas|explo\w+|melt\w+|shock\w*|live|acid|swell\w+|swollen|hiss\w+|bleeding|alight|scorch\w+|arc\w*|glowing|spil\w+|leak\w*|danger\w*)\b
