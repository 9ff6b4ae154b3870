"""Images into a llama.cpp context, through the low-level mtmd calls.

The library's chat handler clears the context on every call, so a second question would encode the image again.
"""

import ctypes
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp import mtmd_cpp as mtmd

from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.io.images import Pixels

MARKER: str = mtmd.mtmd_default_marker().decode()
IMAGES_KEPT = 2


@dataclass(frozen=True)
class ImagePiece:
    """One encodable part of an image. Two are equal when they hold the same pixels."""

    key: tuple[str, int]
    positions: int
    tokens: int
    chunk: Any = field(compare=False)


Piece = int | ImagePiece


class Projector:
    def __init__(self, path: Path, llama: Any, threads: int, one_tile: bool) -> None:
        self._llama, self._one_tile = llama, one_tile
        self._encoded: dict[ImagePiece, Any] = {}
        self._silence = llama_cpp.llama_log_callback(lambda *_: None)
        mtmd.mtmd_helper_log_set(self._silence, None)
        options = mtmd.mtmd_context_params_default()
        options.n_threads, options.print_timings, options.warmup = threads, False, False
        self._context = mtmd.mtmd_init_from_file(bytes(path), llama.model, options)
        if not self._context:
            raise InputError(f"{path}: llama.cpp cannot load this projector; delete it and fetch the model again")

    @contextmanager
    def pieces(self, image: Pixels) -> Iterator[list[Piece]]:
        """The tokens and image parts that stand for one image, valid inside the block."""
        data = image.tobytes()
        key = hashlib.sha256(data + repr(image.shape).encode()).hexdigest()
        bitmap = mtmd.mtmd_bitmap_init(
            image.shape[1], image.shape[0], (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        )
        chunks = mtmd.mtmd_input_chunks_init()
        try:
            text = mtmd.mtmd_input_text(MARKER.encode(), len(MARKER), False, True)
            if mtmd.mtmd_tokenize(
                self._context, chunks, ctypes.byref(text), (mtmd.mtmd_bitmap_p_ctypes * 1)(bitmap), 1
            ):
                raise ModelError("the projector could not prepare the image")
            parts = [mtmd.mtmd_input_chunks_get(chunks, i) for i in range(mtmd.mtmd_input_chunks_size(chunks))]
            groups = [self._read(chunk, (key, i)) for i, chunk in enumerate(parts)]
            if self._one_tile:
                # The last image part is the overview; the slice before it only repeats it at twice the cost.
                opening = [token for token in groups[-3] if self._llama.detokenize([token], special=True).strip()]
                groups = [opening, *groups[-2:]]
            yield [piece for group in groups for piece in group]
        finally:
            mtmd.mtmd_input_chunks_free(chunks)
            mtmd.mtmd_bitmap_free(bitmap)

    def evaluate(self, piece: ImagePiece, position: int) -> None:
        """Encoding is nearly all of the cost, and a caption's newer image is the next one's earlier."""
        vectors = self._encoded.pop(piece, None) or self._encode(piece)
        self._encoded = dict([*self._encoded.items(), (piece, vectors)][-IMAGES_KEPT:])
        end, no_callback = llama_cpp.llama_pos(0), mtmd.mtmd_helper_post_decode_callback()
        arguments = (piece.chunk, vectors, position, 0, self._llama.n_batch, ctypes.byref(end), no_callback, None)
        if mtmd.mtmd_helper_decode_image_chunk(self._context, self._llama.ctx, *arguments):
            raise ModelError("the model could not read the image")

    def close(self) -> None:
        mtmd.mtmd_free(self._context)

    def _encode(self, piece: ImagePiece) -> Any:
        if mtmd.mtmd_encode_chunk(self._context, piece.chunk):
            raise ModelError("the projector could not encode the image")
        vectors = (ctypes.c_float * (piece.tokens * llama_cpp.llama_model_n_embd_inp(self._llama.model)))()
        ctypes.memmove(vectors, mtmd.mtmd_get_output_embd(self._context), ctypes.sizeof(vectors))
        return vectors

    @staticmethod
    def _read(chunk: Any, key: tuple[str, int]) -> list[Piece]:
        if mtmd.mtmd_input_chunk_get_type(chunk) != mtmd.MTMD_INPUT_CHUNK_TYPE_TEXT:
            sizes = mtmd.mtmd_input_chunk_get_n_pos(chunk), mtmd.mtmd_input_chunk_get_n_tokens(chunk)
            return [ImagePiece(key, *sizes, chunk)]
        count = ctypes.c_size_t()
        tokens = mtmd.mtmd_input_chunk_get_tokens_text(chunk, ctypes.byref(count))
        return [tokens[i] for i in range(count.value)]
