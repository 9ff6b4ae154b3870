# Regular expressions that find the answers which a visual question lists. Group 1 of `listed` is the list.
listed: |-
  (?ix) \b (?:answer|reply|respond|output|return|say)
  (?:[ ](?:with|only|exactly|just|either|one[ ]of|one[ ]word))* :?[ ]
  (
    ["'`]? \w+ (?:[ ](?!or\b)\w+)? ["'`]?
    (?: (?:,?[ ]or[ ]|,[ ]|[ ]?/[ ]?) ["'`]? \w+ (?:[ ](?!or\b)\w+)? ["'`]? )+
  )
  (?:[ ]only)? [ ]* (?:[.;!)]|$)
separator: '(?i),? or |, | ?/ ?'
trailer: ' only$'
