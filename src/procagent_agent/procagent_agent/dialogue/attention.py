"""Whether what the open microphone hears is meant for the agent."""

import math
from dataclasses import replace
from difflib import SequenceMatcher

from procagent_agent.routing.intents import ANSWERS, COMMANDS, LEVELS, REMARKS, REPORTS, Clause, Intent
from procagent_agent.wording.mentions import telling_stems, words_of
from procagent_agent.wording.words import plain, words_in
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.language import word_pattern

from .effects import Heard
from .open_question import Asked

ALIKE = 0.8  # a recognizer spells a name as it pleases
FEW_WORDS = 4  # a value or an answer as short as this says too little to be judged by its sound
AFTER_WAKING_S = 8.0
ENGAGED_S = 20.0  # after they have spoken to it, the next words are likelier to be for it too
BUSY_S = 20.0  # after talk between others, the next words are likelier to be theirs
WORD_S, ANSWER_S = 0.4, 8.0  # to say one word of a question, and to answer it
# The highest probability of being talk between others that is let through, for a question and for a change.
LIMITS = {"engaged": (0.5, 0.3), "on topic": (0.3, 0.15), "bare": (0.1, 0.05), "off topic": (0.02, 0.01)}
CHANGES = (*COMMANDS, *LEVELS, *REPORTS, Intent.CALL, Intent.RETRACT)


class Attention:
    """Goes by the wake word or the talk button where there is one, and otherwise by what is said and when."""

    def __init__(self, procedure: Procedure, wake_word: str = "", push_to_talk: bool = False) -> None:
        self._wake_word, self._push_to_talk = words_in(wake_word), push_to_talk
        self._task_words = {word for step in procedure.steps for word in words_of(step)}
        self._woken_s = self._engaged_s = self._other_talk_s = -math.inf

    def addressed(self, heard: Heard) -> Heard:
        """The utterance without its wake word, and marked if it is certainly for the agent."""
        rest = self._without_wake_word(heard.text)
        is_woken = 0 <= heard.began_s - self._woken_s <= AFTER_WAKING_S
        self._woken_s = heard.began_s if rest == "" else -math.inf
        is_addressed = rest is not None or is_woken or self._push_to_talk
        return replace(heard, text=heard.text if rest is None else rest, is_addressed=is_addressed)

    def takes_answer(self, heard: Heard, asked: Asked, whole: Clause | None = None) -> bool:
        """Whether a yes or no is one to this question. A mere "yeah" must come promptly, in a quiet room.

        `whole` is the routed utterance, if it is more than a bare answer.
        """
        if asked.is_of_injury:
            return True
        if heard.may_be_overheard and asked.is_grave and self._other_talk_s > asked.at_s:
            return False
        is_prompt = heard.began_s - asked.at_s <= WORD_S * len(asked.text.split()) + ANSWER_S
        if is_prompt and not asked.event and word_pattern("values.correction").match(plain(heard.text)):
            return True  # a no to the agent's own question changes nothing
        if heard.may_be_overheard and whole and not self._is_about_the_work(whole):
            self._other_talk_s = heard.began_s
            return False
        if not heard.may_be_overheard or word_pattern("yes_no.clear").match(plain(heard.text)):
            return True
        return is_prompt and not (asked.is_grave or self._is_busy(heard))

    def takes(self, heard: Heard, whole: Clause, requests: list[Clause], is_value: bool) -> bool:
        """Whether to deal with a routed utterance. It remembers the result, which bears on the next."""
        is_awaited = is_value and (whole.route.overheard < 0.5 or len(heard.text.split()) <= 2 * FEW_WORDS)
        is_taken = not heard.may_be_overheard or is_awaited or self._sounds_addressed(heard, whole, requests)
        if is_taken:
            self._engaged_s = heard.began_s
        elif whole.route.overheard >= 0.5:
            self._other_talk_s = heard.began_s
        return is_taken

    def is_certain(self, heard: Heard, request: Clause) -> bool:
        """Whether a command may be obeyed unasked. In a room, "hang on" and "go back" are said to anyone."""
        return not heard.may_be_overheard or bool(word_pattern("requests.command_word").search(plain(request.text)))

    def may_hush(self, heard: Heard) -> bool:
        """Whether words that cut in are the person's "enough", and not a bystander's "okay"."""
        is_theirs = heard.is_addressed or not (self._wake_word or self._is_busy(heard) or heard.indistinct)
        return heard.cuts_in and is_theirs and bool(word_pattern("requests.hush").fullmatch(plain(heard.text)))

    def is_doubtful(self, heard: Heard, request: Clause) -> bool:
        """Whether a question may yet be for someone else, so that "I do not know" is better left unsaid."""
        return heard.may_be_overheard and request.route.overheard >= LIMITS["bare"][0]

    def _sounds_addressed(self, heard: Heard, whole: Clause, requests: list[Clause]) -> bool:
        intents, overheard = {one.route.intent for one in requests}, whole.route.overheard
        if Intent.HURT in intents:
            return requests[0].route.overheard < LIMITS["on topic"][requests[0].route.confirm]
        is_muttering = Intent.PAUSE in intents and not self.is_certain(heard, whole)
        if self._wake_word or is_muttering or intents <= {*REMARKS, *ANSWERS, Intent.PLAN}:
            return False
        stems = telling_stems(whole.text)
        if 0 <= heard.began_s - self._engaged_s <= ENGAGED_S and not self._is_busy(heard):
            setting = "engaged"
        elif len(stems & self._task_words) * 2 >= len(stems) > 0:
            setting = "on topic"
        else:
            setting = "off topic" if len(stems - self._task_words) > 1 else "bare"
        return overheard < LIMITS[setting][bool(intents & set(CHANGES))]

    def _is_about_the_work(self, whole: Clause) -> bool:
        """Whether what comes with a yes or a no is part of the answer, unlike "yeah, I saw it last night"."""
        is_foreign = bool(telling_stems(whole.text) - self._task_words)
        is_chat = whole.route.intent in REMARKS and len(whole.text.split()) > FEW_WORDS
        is_answer = whole.route.intent in (*ANSWERS, *REPORTS)
        return whole.route.overheard < (0.3 if is_answer or not is_foreign else 0.1) and not is_chat

    def _is_busy(self, heard: Heard) -> bool:
        return 0 <= heard.began_s - self._other_talk_s <= BUSY_S

    def _without_wake_word(self, text: str) -> str | None:
        """The rest of a text that begins or ends with the wake word; None if it does neither."""
        wanted, words = "".join(self._wake_word), word_pattern("requests.greeting").sub("", text).split()
        best: tuple[float, list[str]] = (0.0, [])
        for said in (words, text.split()) if wanted else ():
            for size in range(1, len(self._wake_word) + 2):
                for name, rest in ((said[:size], said[size:]), (said[-size:], said[:-size])):
                    best = max(best, (SequenceMatcher(None, wanted, "".join(words_in(" ".join(name)))).ratio(), rest))
        rest_of_it = " ".join(best[1]).strip(" ,")
        mark = "?" if rest_of_it and text.endswith("?") and not rest_of_it.endswith("?") else ""
        return rest_of_it + mark if best[0] >= ALIKE else None
