"""Greedy decoding that keeps to a JSON schema."""

import ctypes
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_grammar import SchemaConverter
from numpy.typing import NDArray

from procagent_runtime.errors import ModelError

from .model import Schema

TOKEN_DATA = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
LIKELY_TOKENS = 32


class _Converter(SchemaConverter):
    def _format_literal(self, literal: str) -> str:
        """The library leaves backslashes bare, which breaks any constant that holds a quote or is not ASCII."""
        return str(super()._format_literal(literal.replace("\\", "\\\\")))


class Grammar:
    def __init__(self, vocab: Any, schema: Schema) -> None:
        order = {name: place for place, name in enumerate(schema.get("properties", ()))}
        converter = _Converter(prop_order=order, allow_fetch=False, dotall=False, raw_pattern=False)
        converter.visit(dict(schema), "")
        rules = converter.format_grammar()
        self._sampler = llama_cpp.llama_sampler_init_grammar(vocab, rules.encode(), b"root")
        if not self._sampler:
            raise ModelError("llama.cpp cannot keep to the form that the answer needs")

    def take(self, logits: NDArray[np.float32]) -> int:
        """The likeliest token that the schema allows next."""
        # Testing the whole vocabulary costs more than the model does, and is rarely needed.
        for tokens in (np.argpartition(-logits, LIKELY_TOKENS)[:LIKELY_TOKENS], np.arange(len(logits))):
            rows = np.zeros(len(tokens), TOKEN_DATA)
            rows["id"], rows["logit"] = tokens, logits[tokens]
            candidates = llama_cpp.llama_token_data_array(
                rows.ctypes.data_as(llama_cpp.llama_token_data_p), len(rows), -1, False
            )
            llama_cpp.llama_sampler_apply(self._sampler, ctypes.byref(candidates))
            if np.isfinite(rows["logit"].max()):
                token = int(rows["id"][rows["logit"].argmax()])
                llama_cpp.llama_sampler_accept(self._sampler, token)
                return token
        raise ModelError("no token fits the form that the answer needs")

    def close(self) -> None:
        llama_cpp.llama_sampler_free(self._sampler)
