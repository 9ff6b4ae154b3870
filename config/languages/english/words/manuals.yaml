# Reading written instructions (the runtime's manuals/, and procagent's teaching/documents/).

# A typed number: "Step 3:", "3.", "(b)", "2.1". One group holds it.
numbering: >-
  (?i:step) ?(\d{1,3}(?:\.\d{1,2})?)(?: ?[.:)\u2013\u2014-])? ?(?=[^\W\d_])|(?:\d{1,3}\.)?\[(\d{1,3})\.\] ?|\(?(\d{1,3})[.)](?: (?=\S)|(?=[A-Z]))|(\d{1,2}(?:\.\d{1,2}){1,3})\.? (?=[A-Z][a-z]{2}|[A-Z]{4}|(?:If|In|On|Do|At|To|Go)\b)|\(?([a-h])[.)] (?=\S)
# A line that cannot be the last of its sentence
unfinished: (?:,|\b(?:the|an?|and|or|of|to|with|for|in|on|at|between|until|than|by|from|about|step|figure))$
page_number: ^\W*0\W*$|page0|^0(?:/|of)0$
warning: (?i)^\W*(warning|caution|danger|important|notice|attention|safety)(?:\W*$|\s?[:!\]\u2013\u2014-]\W*)|^\W*(WARNING|CAUTION|DANGER)(?-i:(?<=[A-Z])) (?-i:(?=[A-Z]))
later_warning: '(?<=[\w.!)]) (?=(?:WARNING|CAUTION|DANGER|IMPORTANT|Warning|Caution|Danger|Important|Attention)[:!])'
usual_heading:
  - 'safety(?: (?:precautions|notes|information|instructions|warnings|rules|first))?|warnings|hazards|precautions|ppe|(?:parts|tools|materials|equipment|ingredients|supplies)(?: (?:list|needed|required)| (?:and|&) \w+)?|bill of materials|(?:what )?you(?: will|''ll)? need'
  - procedure|method|steps|instructions|directions|assembly|preparation|tips|scope|purpose|introduction|overview|notes|references|definitions|responsibilities
  - (?:table of )?contents|(?:revision|change|document) (?:history|log|record)|revisions|troubleshooting|if something goes wrong
column: >-
  #|no\.?|nr\.?|steps?|step no\.?|op\.?|operation|action|instructions?|task|description|items?|parts?|part (?:number|no\.?)|qty\.?|quantity|bin|location|tools?|notes?|symptom|problem|cause|remedy|what to do|rev(?:ision)?\.?|date|author|changes?|torque.*|value|check

# What a section is for, by its heading. The first that fits counts.
sections:
  history: '^(?:table of )?contents$|^(?:(?:document )?revisions?|change|document|version|amendment) (?:history|log|record)$|^(?:revisions|changes|history|change ?log)$'
  front_matter: >-
    \b(?:contents|revisions?|history|change ?log|changes|references|scope|purpose|introduction|overview|definitions|abbreviations|responsibilit\w+|licen[cs]e|approvals?|sign.?off|copyright|credits|acknowledg\w+|nutrition\w*|warranty|see also|related|further reading|specifications|features|contribut\w+|index)\b|^(?:about|notes?|tips?)\b
  trouble: \b(?:trouble\w*|goes wrong|problems?|faults?|faq|emergenc\w+|first aid)\b
  safety: \b(?:safety|warnings?|hazards?|precautions?|ppe)\b(?! (?:valve|switch|pin|guard|cover))
  parts: \b(?:parts|ingredients|materials|components|supplies|consumables|bom|requirements|in the (?:box|kit))\b|\bneed(?:ed)?$|^hardware$
  tools: \b(?:tools?|equipment)\b
  method: \b(?:procedures?|method|steps|instructions|directions|assembly|installation)\b
superseded: \b(?:superseded|obsolete|withdrawn|deprecated|do not use)\b
a_revision: (?:rev\w*|v(?:ersion)?|issue)\W*\w{1,4}\b|\d
# Numbered commands under such a heading are for when things have gone wrong
only_if_needed: trouble|goes wrong|^if\b|^in (?:an?|case)\b|first aid|faq|problems|faults
safety: (?i)safety|warnings\b
caption: (?i)(?:fig(?:ure|\.)?|table|photo|image) ?\d+\b(?! (?:shows?|is|lists?|gives?)\b)
step_heading: (?i)^step ?(\d{1,3})\b\W*(.*)
section_number: ^(?:(?:section|part|chapter) )?[\d.]+\W*\s

# What a table's column holds, by its heading
columns:
  number: '^(?:#|no\.?|nr\.?|pos\.?|seq\w*|(?:step|op|operation)(?: (?:no\.?|number|#))?)$'
  action: \b(?:action|instructions?|operation|task|procedure|activity|steps?|what to do|work)\b
  description: \b(?:description|details?)\b
  name: '^(?:item|part|component|material|ingredient|tool|name|description)s?(?: (?:name|description))?$'
  quantity: \b(?:qty|quantity|amount|count|pcs)\b
  times: ^(?:times|repeat\w*)$
  tools: \b(?:tools?|equipment)\b
  parts: \b(?:parts|materials?|components?)\b
  warnings: \b(?:warnings?|cautions?|safety|hazards?)\b
  done_when: \b(?:expected|result|accept\w*|check|criteri\w+)\b
  trouble: \b(?:symptoms?|problems?|faults?|errors?)\b
  revision: ^(?:rev|revision|version|issue)\b
  revised: \b(?:date|author|changes?|description|by|reason|comments?|approved)\b
  least: '^(?:min(?:imum)?|lower(?: limit)?|lsl)\b\.?(?:$| ?[(\[])'
  most: '^(?:max(?:imum)?|upper(?: limit)?|usl)\b\.?(?:$| ?[(\[])'
  unit: ^(?:units?|uom)$
  sign_off: \b(?:initials?|sign\w*|done|date|ok|picture|photo|image)\b

# An instruction begins with one of these verbs, after any opening words.
opening: >-
  (?:\(?(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|next|then|now|finally|lastly|last|afterwards?|after that|meanwhile|also|again|and|please|simply|just|optionally|optional|to (?:begin|start|finish)|you (?:must|should|can|may|will|need to|have to|will need to)(?: now| then)?|we (?:will|need to)(?: now)?|start by|begin by|note)\b[,:)]? )*
verbs:
  - add|adjust|align|allow|apply|arrange|assemble|attach|back|bake|baste|beat|begin|bend|bleed|blend|blow|boil|bolt|bond|braid|break|bring|broil|brown|brush|build
  - calibrate|carry|centre|center|change|charge|check|chill|choose|chop|clamp|clean|clear|click|clip|close|coat|collect|combine|compare|confirm|connect|continue|cook|cool|copy|count|cover|cream|crimp|crush|cut
  - deburr|depress|detach|dice|dip|discard|disconnect|dispose|dissolve|divide|do|download|drain|draw|dress|drill|drive|drizzle|drop|dry|dust|empty|engage|ensure|enter|examine|extend
  - fasten|feed|file|fill|find|finish|fit|fix|flip|flush|fold|follow|form|freeze|fry|garnish|gather|get|give|glue|go|grab|grate|grease|grill|grind|guide|hammer|hang|heat|hold|hook
  - identify|inflate|insert|inspect|install|isolate|join|keep|knead|label|lay|leave|let|level|lift|line|load|locate|lock|look|loosen|lower|lubricate|make|mark|mash|match|mate|measure|melt|mix|mount|move
  - note|oil|open|orient|pack|paint|pass|peel|perform|pick|pinch|place|plug|point|polish|position|pour|power|preheat|prepare|press|pressuri[sz]e|prime|print|pull|pump|purge|push|put
  - raise|read|reassemble|reconnect|record|reduce|refill|refit|refrigerate|reinstall|release|remove|repeat|replace|reset|rest|return|rinse|roast|roll|rotate|route|rub|run
  - sand|saut[e\u00e9]|save|saw|scan|scrape|screw|scrub|seal|season|seat|secure|select|separate|serve|set|shake|shape|shut|sift|sign|simmer|slacken|slice|slide|slip|slot|smooth|snap|snip|soak|solder|sort|splice|spoon|spray|spread|sprinkle|squeeze|stack|stand|start|stick|stir|stop|store|strain|stretch|strip|swap|switch
  - take|tap|tape|tare|test|thread|tie|tighten|tilt|tin|tip|top|torque|toss|touch|transfer|trim|try|tuck|turn|twist|type|undo|unfold|unlock|unpack|unplug|unscrew|unwrap|upload|use|vent|verify|wait|wash|watch|weigh|wet|whip|whisk|wind|wipe|wire|work|wrap|write|zero
# After a word that could be a verb, these show that it is the subject of its sentence: "Power is supplied by".
not_an_object: '(?:is|are|was|were|has|have|will|can|may|must|should|of|not)\b|(?!(?:sure|that|it|until|if|they)\b)\w+(?: \w+ing)? (?:is|are|was|were|has|have|will|can|may|must|should)\b'
# After any other word, these show that it is a verb: "Degrease the flange".
an_object: (?:the|each|both|all|every|your|an?)\b
no_verb: >-
  \w+(?:ing|ly|ed|s)|in|on|at|to|by|for|from|with|without|into|after|before|once|when|while|if|as|since|because|although|though|until|unless|then|now|and|but|or|so|under|over|inside|outside|behind|below|above|between|through|throughout|during|within|here|there|where|what|how|why|which|all|only|even|not|never|avoid|see|of|about|like|are|were|be|can|will|should|both|today|maybe|either|half|often|however|therefore|otherwise|near|beside|around|along|among|upon|that|given|remember|congratulations
obligation: ^(?!it |they |this |there ).*\b(?:must|shall|should|is to|are to) (?:then |now )?be \w+(?:ed|en|ut|et)\b|\b(?:operator|technician|user|assembler) (?:must|shall|then)\b
# An instruction that is only advice on another
advice: (?:make sure|ensure|be |note that|keep in mind|take care|do not|don't|use caution|try (?:to|not)|check out|take your time|click here|watch .*(?:video|tutorial)|get (?:some )?(?:advice|help))

# Where a step's title ends
after_the_title: >-
  (?<!\d)[,;:](?!\d)|(?<=\d)[,;:] | [(\u2013\u2014]| - | (?:until|so that|so as|making|taking care|ensuring|as shown|as in|which|because|while|using|before|after|then|by \w+ing|to between|within)\b
after_a_long_title: ' (?:and|with|for|in|into|on|onto|to|from|at|over|through|so|that|or)\b'
conditional: (?i)^(?:only )?(?:if|in case|for models?|where fitted)\b|^\(?optional\b|\(optional\)|\bif (?:desired|needed|necessary|required|fitted|applicable)\W*$
done_when: (?i)\buntil ([^.;]+)
going_wrong: (?i)^if\b.*\b(?:not|n't|no|fails?|leaks?|binds?|stuck|sticks?|loose|wobbles?|too|wrong|out of|outside|damaged|cracked|resistance)\b
mistake: (?i)^(?:do not|don't|never|avoid)\b
waiting: (?i)^(?:wait|let|allow|leave)\b
measuring: (?i)\b(?:record|measure|check|verify|confirm|weigh|read|limits|^max|^min|torque|tighten|adjust|set|pressuri[sz]e|inflate|test|ensure|must|should)\b
recording: (?i)\b(?:record|write down|note down|log|enter|measure and note)\b
serial: (?i)\b(?:record|scan|enter|write down|note|log)\b[^.]*\b(?:serial|lot|batch) (?:number|no\b|code)
deadline: (?i)\bwithin $
repetitions: '(?i)\b(?:do|perform) this(?: step)? (\d+) times\b|\brepeat(?: this(?: step)?)? (?:for|on|with) (?:each of |all )(?:of )?(?:the )?(\d+)\b|\((?:x|\u00d7) ?(\d+)\)|\((\d+) ?(?:x|\u00d7|times)\)'
going_round: (?i)\b(?:repeat|go (?:back )?to step|return to step|skip to|again)\b
# Limits. {a} and {b} stand for two quantities, and the rest is the text about them.
range: '(?i)^(?: ?- ?| to | and )$'
range_opening: (?i)\bbetween $
tolerance: ^ ?(?:\u00b1|\+/-|\+-) ?$
at_least: '(?i)(?:at least|(?:no|not(?: be)?) (?:less|lower) than|not (?:drop|fall|go|be) (?:below|under)|min(?:imum|\.)?(?: of)?:?|\u2265|>=) ?$'
at_most: '(?i)(?:at most|(?:no|not(?: be)?) (?:more|higher|greater) than|not exceed|not (?:rise|go|be) (?:above|over)|max(?:imum|\.)?(?: of)?:?|\u2264|<=) ?$'
# With one of these left in a sentence, its limits may be those of a failure, or of a movement.
turns_limits_round: (?i)\b(?:not|never|don't|reject\w*|scrap|fails?|if|unless|from|above the|below the)\b
allowed_denial: '(?i)\b(?:no|not(?: be)?) (?:less|lower|more|higher|greater) than|\bnot (?:exceed|(?:drop|fall|rise|go|be) (?:below|under|above|over))'
sounds_like_a_limit: (?i)\b(?:max\w*|min(?:imum)?|exceed\w*|below|above|less|more|least|most|tolerance|between|within)\b|[\u00b1\u2264\u2265<>]|\+ ?/? ?-|\+\d
at_the_longest: (?i) or |up to |more than|at most|less than|\bmax|within|longer than
# In a list of parts or tools: what comes before and after the name of the thing
amount: >-
  ^(?:[\d/.,\u00bc-\u00be\u2153-\u215e ]+(?:x\b|\u00d7)?|\([^)]*\)|(?:cups?|(?:tea|table)spoons?|tsp|tbsp|ounces?|oz|pounds?|lbs?|k?g|ml|pinch|dash|cans?|packages?|of|an?)\b| )+
after_the_name: '[,(:;]| (?:with|for|to|or|-|\u2013) '
a_tool: \b(?:\w*driver|wrench|spanner|hammer|mallet|pliers|cutters?|knife|drill|iron|keys?|tweezers|scissors|cal+ipers?|multimeter|gauge|saw|file|printer|vi[cs]e)\b
contents_line: '(?:\. ?){5,}\d+$'
dangling: '(?: (?:and|or|the|a|to|with|for|in|on|of|from|under))+$'
# Units of things that are counted or spooned out, and not read off an instrument
no_measure: (?i)turns?|counts?|drops?|cups?|(?:tea|table)spoons?|tsp|tbsp|points?|hands?|pins?|links?|lines?
# A warning that must be acknowledged, and one that holds from the first step
gravest: (?i)danger
general_warning: (?i)(?:always|wear|before|all|only|read)\b
column_unit: ' ?(?:[(\[]|, | in | / )([^()\[\]]{1,12})[)\]]?$'
states_a_number: '(?i)(?<!step )(?<![\w-])\d[\d.,]* ?[a-z\u00b0%]'
# A table's column of limits, as it begins a sentence of the step
specification: >-
  (?i)^(?:spec(?:ification)?s?|tolerances?|targets?|requirements?|acceptance(?: criteri\w+)?|range)\.?:
taking_a_measure: (?i)\b(?:record|measure|check|verify|confirm|weigh|read|torque|test)\b
