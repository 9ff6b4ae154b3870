# Finding the sentence that answers a question (knowledge/).

# The questions that each part of a step's knowledge answers, whatever its words
kinds:
  how: \bhow (?:do|should|can|would|to)\b(?! (?:i|you) (?:know|tell|fix))
  done_when: \b(?:know|tell) (?:when|if|that|it|they|i)\b|\blook like\b|\benough\b|\bwhen (?:do|should) i stop\b
  mistakes: \b(?:watch|look) out\b|\b(?:mistakes?|tips?|advice|avoid|careful|go wrong)\b
  recovery: \b(?:fix|won't|stuck|what if|put it right)\b
  warnings: \b(?:warn\w*|safe\w*|danger\w*|hazard\w*|careful|protect\w*|ppe)\b
  tools: \b(?:tools?|equipment)\b|\bwhat (?:do|will) i need\b
  parts: \bparts\b|\bwhat (?:do|will) i need\b
  limits: \b(?:limits?|range|tolerance|spec\w*|value|target|setting|aim\w* for)\b|^(?:is|would|will) (?:[\d.]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\b.*\b(?:too \w+|ok|okay|enough|fine|alright|do|pass|good)\W*$

# What a question asks for, and what its answer must therefore hold. The first that fits counts. {n} is a number.
aspects:
  - {asked: '\bpart number\b|\barticle number\b', holds: '\b[a-z]*-?\d{3,}|\bpart number\b'}
  - {asked: '\btorque\b(?! (?:wrench|driver))|\bhow (?:tight|hard|firm)\w*|\b(?:over)?tight(?:en\w*)? (?:enough|too)|\bovertight\w*',
     holds: '{n} ?(?:n ?m|newton|ft|foot|in.lb|lb)|\b(?:snug|hand.tight|finger\w*.tight|firmly|so hard|forc\w+)\b'}
  - {asked: '\bcelsius\b|\bcentigrade\b', holds: '{n} ?(?:°|degrees?)? ?(?:c|celsius)\b'}
  - {asked: '\bhow (?:hot|warm|cold|many degrees)\b|\btemp(?:erature)?\b|\bfahrenheit\b|\b(?:what|which) heat\b|\b(?:pre)?heat (?:\w+ ){1,2}to\W*$',
     holds: '{n} ?(?:°|degrees?|[cf]\b)|\b(?:low|medium|high) heat\b|\bboil\w*'}
  - {asked: '\bhow long (?:is|are) (?:the|a|each)\b', holds: '{n} ?(?:[mc]?m|inch\w*|in|ft|feet|seconds?|min\w*|hours?|days?|weeks?|months?|years?)\b'}
  - {asked: '\bforce\b(?! it)', holds: '{n} ?(?:k?n|newtons?|lbf|tons?|tonnes?)\b'}
  - {asked: '\bhow (?:long|much time|many (?:seconds|minutes|hours))\b|\b(?:what|\w+ing) time\b|\bduration\b|\bwhen (?:do|should) i take \w+ (?:out|off)\b',
     holds: '{n} ?(?:more )?(?:s|sec|second|min|minute|h|hour|day|week|month|year)s?\b|\b(?:overnight|until|an hour|a minute)\b'}
  - {asked: '\bpressure\b', holds: '{n} ?(?:bar|psi|[km]?pa)\b'}
  - {asked: '\bweigh\w*|\bhow heavy\b|\bload\b|\bhow many (?:grams|kilos|pounds|ounces)\b|\b(?:hold|carry)\W*$',
     holds: '{n} ?(?:k?g|kilo\w*|grams?|lbs?|pounds?|oz|ounces?)\b'}
  - {asked: '\bsize\b|\bhow (?:big|large|small|tall|high|wide|deep|thick|thin|far)\b|\b(?:length|height|width|depth|diameter|dimensions?)\b',
     holds: '{n}[ -]?(?:[mc]?m|inch\w*|in\b|"|ft|feet|x ?\d|ounces?|oz|quarts?|lit\w+|ml|pounds?)|\bm\d'}
  - {asked: '\bcost\b|\bprice\b', holds: '[$€£]|\b(?:costs?|price)\b'}
  - {asked: '\bhow many (?:turns|times)\b', holds: '{n} (?:\w+ )?(?:turns?|times)\b|\b(?:once|twice|until)\b'}
  - {asked: '\bhow (?:many|much|full)\b|\b(?:quantity|amount|measurement)\b',
     holds: '{n}(?![\d.,/-]* ?(?:to \d+ )?(?:seconds?|minutes?|hours?|degrees?|°))|\b(?:enough|to taste|pinch|dash|until)\b'}
  - {asked: '\b(?:which|what) (?:way(?: round| up)?|direction|side|end)\b|\b(?:anti|counter)?.?clockwise\b|\b(?:point|face|facing)s?\b',
     holds: '\b(?:\w*clockwise|(?:to|on|at) the (?:left|right|top|bottom|inside|outside|front|back)|\w+wards?|facing|faces?|side (?:up|down|in|out)|upside down|points?)\b'}
  - {asked: '\bcolou?r\b', holds: '\b(?:black|white|gr[ae]y|red|green|blue|yellow|orange|brown|purple|silver|gold\w*|clear|pink)\b'}
  - {asked: '\bwhere(?:''s| are| is| (?:do|can|would|will) (?:i|we|you) (?:find|get))\b|\b(?:kept|stored)\b|\b(?:which|what) (?:bin|drawer|rack|bag)\b|\blocation\b',
     holds: '\b(?:bin|drawer|rack|location|cabinet|bag|kept|stored|(?:is|are) (?:in|on|at|by))\b'}
  - {asked: '\bmade (?:of|from)\b|\bmaterial\b',
     holds: '\b(?:made|steel|wood\w*|plastic|rubber|alumin\w+|brass|copper|nylon|glass|viton|nitrile|silicone|ptfe)\b'}
number: (?:\d[\d.,/]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|half|quarter)\b)

of_it: '\bhow (?:do|should|can|would) (?:i|you) (?:know|tell) (?:when |if |that )?(?:it|they|that|this|i)\b|\bhow (?:do|does) (?:it|they|this|that|these)\b|\bhow (?:do|should|can) (?:i|you) (?:get|do|put|take) (?:it|them|this|that|these|em)(?: \w+)?\W*$'
yes_or_no: ^(?:can|could|may|do|does|is|are|should|will|would)\b(?! you\b)

# Words of a question that say nothing of its subject
frame: >-
  us(?:e|ed|ing)|go|goes|going|get|put|take|takes|want|supposed|meant|ok|okay|alright|fine|right|exactly|again|later|really|actually|still|tell|know|say|remind|much|many|kind|sort|type|thing|step|way|possible|allowed|required|necessary|about|little|bit|think|i'm|ll|gonna|let|well|no|not|don|won|isn|doesn|yes|hey|thanks|better|best|good|add|give|mean|work|job|task|whole|instead|anything|something|else|order|come|comes|properly|before|after|bad|oops|got|over|mate|em|supposed|roughly|matter|problem|ready|needed|sorry|great|cool|perfect|point|stage|altogether|total|approximately|recipe|recommend\w*|ask|suppose|like|call|calls|gotta|wanna|whereabouts

for_this_step: \bfor (?:this|that|it|the|step)\b|\b(?:now|next|here)\b
# In these, an adjective that the notes lack is passed over: "how much cold water?"
loose: \bhow (?:many|much|big|large|long)\b|\b(?:quantity|amount|size)\b
# With no subject, this asks about the steps that they are at, and no other.
of_these_steps: \bhow (?:long|much|many)\b
# No step's advice helps with this.
run_out: \b(?:out of|run out|ran out|no more|none left)\b
amount: \bhow (?:many|much)\b(?! (?:time|minutes|hours|seconds|degrees))|\b(?:quantity|amount|size|big|large|torque|tight|pressure)\b
# Where the words that go with a number end
next_thing: ', | and | with | in | into | for |[;.] '
# "Can" as a thing, and the word that stands for it
can: (?:(?<=\bthe )|(?<=\ba )|(?<=\) )|(?<=\d )|(?<=ounce )|(?<=\beach ))can\b|\bcans\b
tin: [tin]

# A sentence that cannot be understood without the one before it
leans_back: ^(?:it|this|that|they|these|otherwise|never|do not)\b
# A sentence that gives a reason; one that forbids; a heading over advice for when things go wrong; and what first aid is about
reason: ^why\b|\b(?:which|because|so that|or (?:it|they|else)|otherwise|to (?:prevent|avoid|stop))\b|\. (?:it|this|that|they)\b
forbids: \b(?:never|avoid|do not|don't|must not|warning|caution)\b
advice: \b(?:wrong|trouble\w*|problems?|symptoms?|faults?|if)\b
first_aid: \b(?:bandage|plaster|(?:a|for) burns?|bleed\w*|rinse|flush|eyewash|first.aid\w*|extinguish\w*|emergency|doctor|medical|poison|evacuat\w+|isolate|unplug|switch off|fresh air)\b
# The words for each kind of injury or danger
injuries:
  - \beyes?\b
  - \b(?:cuts?|slic\w+|bleed\w*|blood|gash\w*|wounds?|stabbed)\b
  - \b(?:burn\w*|scald\w*|hot|boiling|steam)\b
  - \b(?:fire|flames?|smok\w+)\b
  - \b(?:shock\w*|electrocut\w+|zapped)\b
  - \b(?:skin|splash\w*|spil\w+)\b
  - \b(?:swallow\w*|drank|mouth)\b
  - \b(?:fumes|inhal\w+|breath\w*|dizzy|gas)\b

# Where a long passage may be cut, and words that it must not be parted from
long_boundary: '(?<=[.;!]) '
short_boundary: '(?<=[.;!]) |, (?:and |then )?| (?=then\b)'
qualifies: \b(?:never|unless|except|if|only)\b|n't\b|\bnot\b
