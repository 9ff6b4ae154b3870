# Words that refine a command or a question once its intent is known (dialogue/).

# "Stop the guide" needs no confirmation. "Start this step again" does.
the_run: \b(?:guid\w+|replay|session|run|procedure|task|instructions|walkthrough|tutorial)\b
this_part: \bthis (?:step|one|part|bit)\b

# What a request for help on each command holds
help_topics: {next: next, skip: skip, undo: undo, pause: paus, resume: resum, restart: "restart|start\\w* (?:over|again)|reset", stop: "stop|quit|end ",
  repeat: repeat}

# Questions about the state
neighbouring_step: ^(?:what|which)\b[^.,]*\b(?:after|follows|before)\b
last_step: \b(?:last|just|previous|before)\b
this_step: this step
whole_task: \b(?:whole|all|altogether|total|task|job|finished|take)\b
how_many: \bhow many\b(?!.*\bsteps\b)
time_left: \b(?:left|remain\w*|longer|more|still|to go)\b

ready_yet: ^(?:is|are|has|have|these|this|it|they) (?!i\b).*\b(?:yet|now|ready|enough|soon)\b
should_i: (?:can|may|could|should|must|do) (?:i|we)\b
# Where a thing should go is written down, and no picture shows it.
where_it_goes: ^(?:(?:and|so|ok|okay),? )?(?:which|what|where)\b.*\bgo(?:es)?\W*$
when_do_i: (?:at (?:what|which) (?:point|stage)|when) (?:do|should|can|will) (?:i|we)\b
may_i: (?:can|may|could) (?:i|we)\b
asks_a_fact: \bhow (?:many|much|long|hot|tight|big|large)\b(?!.*\b(?:done|left|steps?|through|progress|got to|to go)\b)|\b(?:temperature|torque|quantity|amount|size|part number)\b
time_spent: \b(?:have i been|has it been|did (?:that|it|i) take|elapsed|so far|since i started)\b

# "And the bolts?" puts its subject in the place of the last question's.
new_subject: '(?:and|(?:and )?(?:what|how) about)(?: for| with| on)? ((?:the|a|an|my|those|these) [\w-]+(?: [\w-]+)?|[\w-]+|step \w+)\W*'
subject: \b(?:the|a|an|my|those|these) [\w-]+|\b(?:it|them|step \w+)\b

# The open microphone (dialogue/attention.py). Without one of these words, an overheard command is in doubt.
command_word: \b(?:next|done|finished|complete\w*|skip\w*|undo|paus\w+|resum\w+|restart|start over|stop|quit|steps?|guid\w+|count\w*)\b
# Said while the agent speaks, these only cut it short.
hush: (?:(?:stop|wait|enough|ok|okay|got it|i know|thanks|thank you|quiet|shh+|hush)\W*){1,3}
greeting: (?i)^(?:hey|hi|hello|ok|okay)\W+

# These keep a call for help open.
not_safe: '(?:\bnot|n''t|\bnever(?! mind))(?: (?:a|an|the|so|too|very|really|feel|feeling|think|i''m|it''s|be|all))* (?:ok|okay|fine|alright|right|good|well|safe|false|cancel\w*|out|stop\w*|better)\b'

# While a guide is replayed
start_replay: (?:start|begin|go)\W*
may_i_go_on: '(?:can|could|may) (?:i|we) (?:continue|proceed|advance|(?:go|move|carry) on)(?: now| please)?\W*'
time_of_day: >-
  \b(?:what time is it|what(?:'s| is) the (?:current )?time)(?: now| please)?\W*$
