# The questions that each part of a step's knowledge answers (knowledge/knowledge_base.py).
how: \bhow (?:do|should|can|would|to)\b(?! (?:i|you) (?:know|tell|fix))|\b(?:which|what) (?:way|direction)\b
done_when: \b(?:know|tell) (?:when|if|that|it)\b|\bhow (?:tight|far|hard|firm)|\blook like\b|\benough\b
mistakes: \b(?:watch|look) out\b|\b(?:mistakes?|tips?|advice|avoid|careful)\b
recovery: \b(?:fix|wrong|won't|stuck|what if)\b
