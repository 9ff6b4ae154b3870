"""Greedy decoding that keeps to a JSON schema."""

import numpy as np
from numpy.typing import NDArray

from procagent_runtime.errors import ModelError

from .llama_internals import GrammarSampler

LIKELY_TOKENS = 32


def next_token(logits: NDArray[np.float32], grammar: GrammarSampler | None) -> int:
    """The likeliest token, or with a grammar the likeliest that it allows."""
    if grammar is None:
        return int(logits.argmax())
    # Testing the whole vocabulary costs more than the model does, and is rarely needed.
    for tokens in (np.argpartition(-logits, LIKELY_TOKENS)[:LIKELY_TOKENS], np.arange(len(logits))):
        if (token := grammar.take_best(tokens, logits)) is not None:
            return token
    raise ModelError("no token fits the form that the answer needs")
