"""Grammar that rules a command out, however much the words sound like one."""

import re

from procagent_agent.wording.words import plain

COMMAND = (
    r"\b(?:next|continu\w+|advanc\w+|proceed\w*|(?:mov(?:e|ing)|go(?:ing)?) (?:on|ahead|along|forward)|"
    r"skip\w*|bypass\w*|jump\w*|omit\w*|leave (?:\w+ ){0,2}out|"
    r"restart\w*|reset\w*|(?:start|begin)\w* (?:\w+ ){0,2}(?:over|again|from)|"
    r"stop\w*|quit\w*|exit|cancel\w*|abort|end|giv(?:e|ing) up|(?:shut|switch|turn) (?:\w+ )?(?:off|down)|"
    r"undo\w*|revert|(?:go|going|take|roll) (?:\w+ )?back|"
    r"paus\w+|wait|break|resum\w+|unpause|carry on|repeat\w*|say (?:\w+ )?again)\b"
)
# "Why don't we skip it" and "if you don't mind" are requests.
DENIED = (
    r"(?<!why )\b(?:not|never|no need|don'?t|won'?t|didn'?t|shouldn'?t|mustn'?t|wouldn'?t)\b(?! mind| suppose)"
    rf"(?: (?!so\b|and\b)[\w']+){{0,4}}? {COMMAND}"
)
REPORTED = (
    r"(?<!\bi )(?<!\bi just )(?<!\byou )(?<!\byou just )(?<!\bmind )"
    rf"\b(?:said|says|saying|told|tells|telling|yell\w+|shout\w+|reckons|suggest(?:s|ed))\b[^.;?]*{COMMAND}"
)
ASKED_ABOUT = (
    r"(?:^|(?<=[,.;!?] ))(?:(?:and|so|but|hey|ok|okay|um|uh|well|wait|just)\W+)*"
    r"(?:(?:what|how)(?! about| do you say| say| was that| did you)|why(?! don| not)|when|which|where(?! were)|does|"
    r"did|should|is (?:it|there)|if i|suppose|do (?:i|you|people)(?! mind| think you| think we)|"
    rf"(?:would|will)(?! you| it be))\b[^.;?]*{COMMAND}"
)
NOT_ASKED_FOR = re.compile(rf"(?:[^,.;!?]*(?:{DENIED}|{REPORTED})|{ASKED_ABOUT})[^,.;!?]*")
CLAUSE_END = re.compile(r"[,.;!?] (?:(?:so|and|then|but) )?| so ")
TAKEN_UP = re.compile(
    r"(?:(?:please|ok|okay|yes|just|let'?s|can you|could you|go ahead and) )*do (?:it|that|so)(?: now| please)*\W*"
)


def last_request(text: str) -> str | None:
    """The last clause of several, if it could be a command. In "she said to skip, so do that", it is the skip."""
    *earlier, last = CLAUSE_END.split(plain(text))
    if not earlier:
        return None
    if TAKEN_UP.fullmatch(last) and re.search(REPORTED, earlier[-1]) and not re.search(DENIED, earlier[-1]):
        named = re.search(rf"{COMMAND}.*", earlier[-1])
        return named[0] if named else None
    # "He said, skip it" and "if it is dry, skip it" ask for nothing.
    framed = re.search(
        r"\b(?:if|when|once|unless|after|suppose|say|says|said|told|tells|reads|word)\b", " ".join(earlier)
    )
    return last if re.search(COMMAND, last) and not framed and asserted(last) is None else None


def asserted(text: str) -> str | None:
    """What is left without the clauses that deny, report or ask about a command. None if there are no such clauses."""
    rest, count = NOT_ASKED_FOR.subn("", plain(text))
    return rest.strip(" ,.;!?") if count else None
