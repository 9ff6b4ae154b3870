# Taking a step back: in a label (the task model's text/removals.py), and in speech (routing/rework.py).

# A label that takes something off. `verb` is the one that it reverses, if it is made from one.
removal: >-
  (?:(?:un|dis)(?P<verb>\w+)|remove|detach|dismantle|loosen|separate|extract|demount|(?:take|pull|lift)(?=.*\b(?:off|out|apart)\b))
  (?P<what>.+)

# The verbs that any removal can reverse
fitting: attach|fit|mount|install|insert|connect|screw|bolt|fasten|tighten|fix|join|assemble|put|place|add|plug|clip|seat|snap|press|push|slide
# Those of them that only join parts, by which `teach` knows an assembly
joining: attach|fit|mount|install|insert|connect|screw|bolt|fasten|fix|join|assemble|plug|clip|seat|snap
between_parts: ' (?:to|on|onto|in|into|with|under|over) '
small_word: an?|the|to|from|on|onto|in|into|off|out|of|with|apart|together|back|again

# What a person says. Each pattern has one group, for what was taken back.
said:
  - >-
    (?:i|we)(?:'ve| have| had to)? (?:just )?(?:took|taken|take|pulled|pull|lifted|lift) (.*\b(?:off|out|apart|back)\b.*)
  - >-
    (?:i|we)(?:'ve| have| had to)? (?:just )?(?:removed?|detach(?:ed)?|loosen(?:ed)?|undid|undone|(?:un|dis)(?:screw|bolt|plug|clip|fasten|mount|connect|assembl|install|do)\w*) (.+)
  - >-
    (?:i'?m|i am) (?:removing|redoing|undoing|(?:taking|pulling)(?=.*\b(?:off|out|apart)\b)) (.+)
  - >-
    (.+?) (?:has |have |just )?(?:came|come|fell|fallen|popped) (?:off|out|loose)(?: again)?
  - >-
    (?:(?:i|we) (?:need|have|want) to |let me |please )?(?:take back|redo|rework|reopen) (.+)
lead: (?:(?:oh|oops|no|ok|okay|so|actually|wait|sorry)\W+)*
ignored: an?|the|my|it|of|on|in|to|from|off|out|apart|back|again|step|now|just|please|them
