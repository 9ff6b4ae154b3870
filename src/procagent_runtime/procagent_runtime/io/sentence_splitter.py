"""Splits text into sentences as it arrives, so that a model's first sentence is spoken while it writes the next."""

from collections.abc import Iterable, Iterator

from procagent_runtime.language import word_pattern


def sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Yields each sentence as soon as it is whole.

    An unfinished last sentence, as a token limit leaves, is dropped unless it is all there is.
    """
    pending, first = "", True
    for piece in pieces:
        pending += piece
        while end := word_pattern("punctuation.sentence_end").search(pending):
            whole, pending = " ".join(pending[: end.end()].split()), pending[end.end() :]
            if whole:
                first = False
                yield whole
    rest = " ".join(pending.split())
    if rest and (first or word_pattern("punctuation.text_end").search(rest)):
        yield rest


def stopped(text: str) -> str:
    """The text with a full stop, unless it has its own."""
    return text if word_pattern("punctuation.text_end").search(text) else f"{text.rstrip(':;,')}."
