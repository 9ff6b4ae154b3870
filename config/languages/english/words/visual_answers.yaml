# Regular expressions for what the vision-language model answers.
hedge: '(?i)\?|n\Wt\b|\b(?:but|or|if|(?:al)?though|however|except|no|not|none|nothing|never|without|cannot|unable|unclear|unknown|unsure|maybe|perhaps|possibly|probably|likely|may|might|seems?|appears?)\b'
# The answer to exported_guide.question that completes a step.
ready: '(?i)ready'
# While teaching: an answer that sees no action, and an opening that is no part of a step's name.
no_action: '(?i)\b(?:nothing|no)\b'
preamble: '(?i)^(?:the|this) (?:picture|image) (?:shows|is of) (?=\w)'
