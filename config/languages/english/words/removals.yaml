# Labels that take a step back (the task model's text/removals.py).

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
