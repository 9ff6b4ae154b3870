"""Sentence embeddings. They run on ONNX Runtime, so that the agent's process does without torch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.onnx_session import open_session
from procagent_runtime.models.store import ensure, loading

Vectors = NDArray[np.float32]
MOST_TOKENS = 192
BATCH = 32


class Embedder:
    """Turns texts into vectors of their meaning. It is safe to share between threads."""

    def __init__(self, spec: ModelSpec) -> None:
        self.spec, folder = spec, ensure(spec)
        with loading(spec):
            self._session = open_session(folder / spec.file(".onnx"), threads=1)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.enable_padding()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each of at least one text."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # like lengths need little padding
        batches = ([texts[i] for i in order[start : start + BATCH]] for start in range(0, len(texts), BATCH))
        return np.concatenate([self._batch(batch) for batch in batches])[np.argsort(order)]

    def _batch(self, texts: list[str]) -> Vectors:
        encoded = self._tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])
        ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()})[0]
        sums = (states * mask[..., None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
