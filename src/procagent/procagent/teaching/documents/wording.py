"""Telling an instruction from other sentences, and making a step's title of it."""

from procagent_agent.wording.words import plain
from procagent_runtime.io.sentence_splitter import sentences, stopped
from procagent_runtime.language import word_pattern

SHORTEST_TITLE, LONGEST_TITLE = 3, 10


def sentences_of(text: str) -> list[str]:
    return list(sentences([stopped(text)]))


def command_in(sentence: str) -> str:
    """A sentence from its verb on, if it tells the reader to do something: "In a bowl, mix them" gives "mix them"."""
    starts = [0, *(at + 2 for at in range(len(sentence)) if sentence[at : at + 2] in (", ", ": "))]
    for start in starts[:4]:
        opening = word_pattern("manuals.opening").match(sentence[start:].lower())
        clause = sentence[start + (opening.end() if opening else 0) :]
        if _begins_with_verb(plain(clause), may_be_rare=not start):
            return clause[0].lower() + clause[1:] if clause[1:2].islower() else clause
        if (
            not start
            and not word_pattern("manuals.no_verb").fullmatch(plain(clause).partition(" ")[0].strip(",:"))
            and ": " not in sentence[:30]
        ):
            break  # it begins with its subject
    return ""


def is_instruction(sentence: str) -> bool:
    return bool(command_in(sentence) or word_pattern("manuals.obligation").search(plain(sentence)))


def is_advice(sentence: str) -> bool:
    return bool(word_pattern("manuals.advice").match(plain(command_in(sentence) or sentence)))


def title_of(text: str) -> str:
    """The first command in a text, cut short. Empty if it has none."""
    commands = [command for sentence in sentences_of(text) if (command := command_in(sentence))]
    command = next((one for one in commands if not is_advice(one)), commands[0] if commands else "").rstrip(".!")
    ends = [match.start() for match in word_pattern("manuals.after_the_title").finditer(command)]
    title = next((command[:end] for end in ends if len(command[:end].split()) >= SHORTEST_TITLE), command)
    if len(title.split()) > LONGEST_TITLE:
        ends = [match.start() for match in word_pattern("manuals.after_a_long_title").finditer(title)]
        fitting = [title[:end] for end in ends if SHORTEST_TITLE <= len(title[:end].split()) <= LONGEST_TITLE]
        title = fitting[-1] if fitting else " ".join(title.split()[: 2 * LONGEST_TITLE])
    return word_pattern("manuals.dangling").sub("", title)


def _begins_with_verb(clause: str, may_be_rare: bool) -> bool:
    first, _, rest = clause.partition(" ")
    if first.endswith("ly") and not word_pattern("manuals.verbs").fullmatch(first):
        first, _, rest = rest.removeprefix("and ").partition(" ")
    first, has_comma = first.rstrip(".,;!"), first.endswith(",")
    if word_pattern("manuals.not_an_object").match(rest) and not has_comma:
        return False
    if word_pattern("manuals.verbs").fullmatch(first.removeprefix("re-").replace("pre-", "pre")):
        return True
    is_before_object = first.replace("-", "").isalpha() and word_pattern("manuals.an_object").match(rest)
    return bool(may_be_rare and is_before_object and not word_pattern("manuals.no_verb").fullmatch(first))
