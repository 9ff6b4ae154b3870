"""Sentence embeddings. They run on ONNX Runtime, so that the agent's process does without torch."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache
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
            path = folder / spec.file(".onnx")
            self._session = _open_with_output(path, spec.inner_layer) if spec.inner_layer else open_session(path, 1)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.enable_padding()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each of at least one text."""
        return self.layers(texts)[:, 0]

    def layers(self, texts: Sequence[str]) -> Vectors:
        """For each text, the unit vector of the last layer and of any inner one, which knows more of its grammar."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # like lengths need little padding
        batches = ([texts[i] for i in order[start : start + BATCH]] for start in range(0, len(texts), BATCH))
        return np.concatenate([self._batch(batch) for batch in batches])[np.argsort(order)]

    def _batch(self, texts: list[str]) -> Vectors:
        encoded = self._tokenizer.encode_batch([text.encode(errors="replace").decode() for text in texts])
        ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()})
        layers = [outputs[0], outputs[-1]] if self.spec.inner_layer else outputs[:1]
        sums = np.stack([(states * mask[..., None]).sum(axis=1) for states in layers], axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=2, keepdims=True), np.float32)


def _open_with_output(path: Path, name: str) -> Any:
    """Opens an ONNX model so that it also gives out an inner value. Changing it is slow, so that is cached."""
    key = repr((path.stat().st_size, path.stat().st_mtime_ns, name))
    cached = cache_dir() / "router" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.onnx"
    with suppress(Exception):  # missing or damaged; ONNX Runtime's errors share no base class
        return open_session(cached, 1)
    import onnx

    model = onnx.load(path)
    model.graph.output.append(onnx.ValueInfoProto(name=name))
    changed = bytes(model.SerializeToString())
    write_cache(cached, lambda file: file.write(changed))
    return open_session(changed, 1)
