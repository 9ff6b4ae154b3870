# The questions that each part of a step's knowledge answers (knowledge/knowledge_base.py).
how: \bhow (?:do|should|can|would|to)\b(?! (?:i|you) (?:know|tell|fix))|\b(?:which|what) (?:way|direction)\b
done_when: \b(?:know|tell) (?:when|if|that|it)\b|\bhow (?:tight|far|hard|firm)|\blook like\b|\benough\b
mistakes: \b(?:watch|look) out\b|\b(?:mistakes?|tips?|advice|avoid|careful)\b
recovery: \b(?:fix|wrong|won't|stuck|what if)\b
warnings: '\b(?:warn\w*|safe\w*|danger\w*|hazard\w*|careful)\b'
needs: '\b(?:tools?|parts?|what do i need)\b'
limits: '\b(?:limits?|range|tolerance|spec|how (?:tight|much|hot|heavy)|what (?:value|torque|weight|temperature|pressure))\b'
