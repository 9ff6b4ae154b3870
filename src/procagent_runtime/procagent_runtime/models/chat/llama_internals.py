"""Every use of llama-cpp-python's private and low-level API: its C functions, mtmd and undocumented attributes.

These change between releases without notice, so the library is pinned in llama_source.py. After a change of version,
check this module; tests/runtime/models/chat/test_llama_internals.py says which names have gone.

The public API will not do, because its chat handler clears the context on every call: a second question would read the
prompt and encode the image again.
"""

import ctypes
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp import mtmd_cpp
from llama_cpp.llama_grammar import SchemaConverter
from numpy.typing import NDArray

from procagent_runtime.errors import ModelError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.hardware import is_out_of_memory, out_of_memory

from .model import Schema

IMAGE_MARKER: str = mtmd_cpp.mtmd_default_marker().decode()  # stands in a prompt's text where an image goes
TOKEN_DATA = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])  # llama.cpp's llama_token_data
BYTE_POINTER = ctypes.POINTER(ctypes.c_uint8)
SEQUENCE = 0  # a context holds only one
ERROR_LEVEL = 4  # of ggml_log_level
# For gpt-oss, llama.cpp gives these as plain text and reads on, since more messages of the same turn may follow.
MESSAGE_MARKERS = (b"<|end|>", b"<|start|>", b"<|channel|>")

_errors: deque[str] = deque(maxlen=20)
_stderr = os.dup(2)  # while it loads a model, the library sends 2 itself to /dev/null


def _keep_error(level: int, text: bytes, _: object) -> None:
    if level == ERROR_LEVEL:
        _errors.append(line := text.decode(errors="replace").strip())
        if line.startswith("CUDA error"):  # llama.cpp now aborts the process, so nobody else can say why
            cause = out_of_memory("running a model on the GPU", line) if is_out_of_memory(line) else line
            os.write(_stderr, f"error: {cause}\n".encode())


_log_callback = llama_cpp.llama_log_callback(_keep_error)  # kept, because llama.cpp holds a pointer to it
llama_cpp.llama_log_set(_log_callback, None)
mtmd_cpp.mtmd_helper_log_set(_log_callback, None)


def take_errors() -> str:
    """The errors that llama.cpp has logged since the last call, a line each. Only they say why something failed."""
    lines = list(_errors)
    _errors.clear()
    return "\n".join(lines)


def supports_gpu() -> bool:
    """Whether llama.cpp was built to offload to a GPU, and has found one."""
    return bool(llama_cpp.llama_supports_gpu_offload())


class Context:
    """The llama.cpp context of a `llama_cpp.Llama`: what the model has read so far, and its logits."""

    def __init__(self, llama: Any) -> None:
        self._llama = llama
        self._vocab = llama_cpp.llama_model_get_vocab(llama.model)

    @property
    def state_format(self) -> tuple[object, ...]:
        """All that a saved state depends on. One that was saved under another format cannot be loaded."""
        weights, attention = Path(self._llama.model_path), self._llama.context_params.flash_attn_type
        return weights, weights.stat().st_mtime_ns, llama_cpp.__version__, attention, "whole context"

    def logits(self) -> NDArray[np.float32]:
        """The scores of the next token. The array is valid until the model reads on."""
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._llama.ctx, -1), (self._llama.n_vocab(),))

    def ends_reply(self, token: int) -> bool:
        return llama_cpp.llama_vocab_is_eog(self._vocab, token) or self._llama.detokenize([token]) in MESSAGE_MARKERS

    def rewind(self, position: int) -> bool:
        """Forgets everything from `position` on. False if the model cannot go back to there; rewind to 0 then."""
        self._llama.n_tokens = position
        memory, window = llama_cpp.llama_get_memory(self._llama.ctx), llama_cpp.llama_model_n_swa(self._llama.model)
        # A sliding window, as in gpt-oss, may have been written over. A recurrent model cannot go back at all.
        if position and window and llama_cpp.llama_memory_seq_pos_min(memory, SEQUENCE) > max(0, position - window + 1):
            return False
        return bool(llama_cpp.llama_memory_seq_rm(memory, SEQUENCE, position, -1))

    def save_state(self) -> NDArray[np.uint8]:
        """The whole context. One sequence's state lacks what has left a sliding window, so cannot be rewound."""
        state = np.empty(llama_cpp.llama_state_get_size(self._llama.ctx), np.uint8)
        llama_cpp.llama_state_get_data(self._llama.ctx, state.ctypes.data_as(BYTE_POINTER), len(state))
        return state

    def load_state(self, state: NDArray[np.uint8]) -> bool:
        """Fills the context, which must be empty. False if llama.cpp refuses the state."""
        data = state.ctypes.data_as(BYTE_POINTER)
        return bool(llama_cpp.llama_state_set_data(self._llama.ctx, data, len(state)))


class EscapingSchemaConverter(SchemaConverter):
    """The library's converter from a JSON schema to a grammar, with a fault mended."""

    def _format_literal(self, literal: str) -> str:
        """The library leaves backslashes bare, which breaks any constant that holds a quote or is not ASCII."""
        return str(super()._format_literal(literal.replace("\\", "\\\\")))


class GrammarSampler:
    """llama.cpp's sampler for the grammar of a JSON schema. It knows which tokens may follow those taken so far."""

    def __init__(self, llama: Any, schema: Schema) -> None:
        order = {name: place for place, name in enumerate(schema.get("properties", ()))}
        converter = EscapingSchemaConverter(prop_order=order, allow_fetch=False, dotall=False, raw_pattern=False)
        converter.visit(dict(schema), "")
        vocab, rules = llama_cpp.llama_model_get_vocab(llama.model), converter.format_grammar()
        self._sampler = llama_cpp.llama_sampler_init_grammar(vocab, rules.encode(), b"root")
        if not self._sampler:
            raise ModelError("llama.cpp cannot keep to the form that the answer needs")

    def take_best(self, tokens: NDArray[np.intp], logits: NDArray[np.float32]) -> int | None:
        """Takes the likeliest of `tokens` that the grammar allows, if it allows any."""
        rows = np.zeros(len(tokens), TOKEN_DATA)
        rows["id"], rows["logit"] = tokens, logits[tokens]
        data = rows.ctypes.data_as(llama_cpp.llama_token_data_p)
        candidates = llama_cpp.llama_token_data_array(data, len(rows), -1, False)
        llama_cpp.llama_sampler_apply(self._sampler, ctypes.byref(candidates))
        if not np.isfinite(rows["logit"].max()):
            return None
        token = int(rows["id"][rows["logit"].argmax()])
        llama_cpp.llama_sampler_accept(self._sampler, token)
        return token

    def close(self) -> None:
        llama_cpp.llama_sampler_free(self._sampler)


@dataclass(frozen=True)
class ImageChunk:
    """One part of an image, ready to be encoded, with the room that it takes in the context."""

    source: Any  # mtmd's pointer, or the pixels for a `TileEncoder`
    positions: int
    tokens: int


class ImageEncoder:
    """llama.cpp's multimodal library, mtmd, loaded with one projector."""

    def __init__(self, path: Path, llama: Any, threads: int) -> None:
        self._llama = llama
        options = mtmd_cpp.mtmd_context_params_default()
        options.n_threads, options.print_timings, options.warmup = threads, False, False
        self._mtmd = mtmd_cpp.mtmd_init_from_file(bytes(path), llama.model, options)
        if not self._mtmd:
            raise ValueError(f"llama.cpp cannot load {path.name}")  # as the library does for weights

    @contextmanager
    def chunks(self, image: Pixels) -> Iterator[list[list[int] | ImageChunk]]:
        """The runs of text tokens and the image chunks that stand for one image, valid inside the block."""
        data = (ctypes.c_uint8 * image.nbytes).from_buffer_copy(image.tobytes())
        bitmap = mtmd_cpp.mtmd_bitmap_init(image.shape[1], image.shape[0], data)
        chunks = mtmd_cpp.mtmd_input_chunks_init()
        try:
            text = mtmd_cpp.mtmd_input_text(IMAGE_MARKER.encode(), len(IMAGE_MARKER), False, True)
            bitmaps = (mtmd_cpp.mtmd_bitmap_p_ctypes * 1)(bitmap)
            if mtmd_cpp.mtmd_tokenize(self._mtmd, chunks, ctypes.byref(text), bitmaps, 1):
                raise ModelError("the projector could not prepare the image")
            count = mtmd_cpp.mtmd_input_chunks_size(chunks)
            yield [_read_chunk(mtmd_cpp.mtmd_input_chunks_get(chunks, i)) for i in range(count)]
        finally:
            mtmd_cpp.mtmd_input_chunks_free(chunks)
            mtmd_cpp.mtmd_bitmap_free(bitmap)

    def encode(self, chunk: ImageChunk) -> Any:
        """The chunk's embeddings, as a copy that outlasts the next call."""
        if mtmd_cpp.mtmd_encode_chunk(self._mtmd, chunk.source):
            raise ModelError("the projector could not encode the image")
        embeddings = (ctypes.c_float * (chunk.tokens * llama_cpp.llama_model_n_embd_inp(self._llama.model)))()
        ctypes.memmove(embeddings, mtmd_cpp.mtmd_get_output_embd(self._mtmd), ctypes.sizeof(embeddings))
        return embeddings

    def evaluate(self, chunk: ImageChunk, embeddings: Any) -> None:
        """Has the model read an encoded chunk, at the end of its context."""
        llama, end, no_callback = self._llama, llama_cpp.llama_pos(0), mtmd_cpp.mtmd_helper_post_decode_callback()
        arguments = (chunk.source, embeddings, llama.n_tokens, SEQUENCE, llama.n_batch, ctypes.byref(end))
        if mtmd_cpp.mtmd_helper_decode_image_chunk(self._mtmd, llama.ctx, *arguments, no_callback, None):
            raise ModelError("the model could not read the image")
        llama.n_tokens += chunk.positions

    def close(self) -> None:
        mtmd_cpp.mtmd_free(self._mtmd)


def read_embeddings(llama: Any, embeddings: NDArray[np.float32]) -> None:
    """Has the model read rows of embeddings in place of tokens, at the end of its context."""
    count, width = embeddings.shape
    if width != llama_cpp.llama_model_n_embd_inp(llama.model):
        raise ModelError("the projector belongs to another model")
    batch = llama_cpp.llama_batch_init(count, width, 1)
    try:
        batch.n_tokens = count
        np.ctypeslib.as_array(batch.embd, (count, width))[:] = embeddings
        for row in range(count):
            batch.pos[row], batch.logits[row] = llama.n_tokens + row, False
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, SEQUENCE
        if llama_cpp.llama_decode(llama.ctx, batch):
            raise ModelError("the model could not read the image")
    finally:
        llama_cpp.llama_batch_free(batch)
    llama.n_tokens += count


def _read_chunk(pointer: Any) -> list[int] | ImageChunk:
    if mtmd_cpp.mtmd_input_chunk_get_type(pointer) != mtmd_cpp.MTMD_INPUT_CHUNK_TYPE_TEXT:
        positions = mtmd_cpp.mtmd_input_chunk_get_n_pos(pointer)
        return ImageChunk(pointer, positions, mtmd_cpp.mtmd_input_chunk_get_n_tokens(pointer))
    count = ctypes.c_size_t()
    tokens = mtmd_cpp.mtmd_input_chunk_get_tokens_text(pointer, ctypes.byref(count))
    return [tokens[i] for i in range(count.value)]
