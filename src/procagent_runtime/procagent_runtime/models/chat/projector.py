"""The projector of a vision-language model, which turns images into pieces of a prompt."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from procagent_runtime.io.images import Pixels

from .llama_internals import ImageChunk, ImageEncoder

if TYPE_CHECKING:
    from .tile_encoder import TileEncoder

IMAGES_KEPT = 2


@dataclass(frozen=True)
class ImagePiece:
    """One encodable part of an image. Two are equal when they hold the same pixels."""

    key: tuple[str, int]  # the image's digest, and the part's place in it
    chunk: ImageChunk = field(compare=False)


Piece = int | ImagePiece  # of a prompt: a token, or part of an image


class Projector:
    """Splits images into pieces and feeds them to the model.

    It keeps the last encodings, because encoding is nearly all of the cost, and the newer image of one caption is the
    earlier image of the next.
    """

    def __init__(self, path: Path, llama: Any, threads: int, one_tile: bool, int8: bool) -> None:
        self._llama, self._one_tile = llama, one_tile
        self._encoder = _open_encoder(path, llama, threads, int8)
        self._encoded: dict[ImagePiece, Any] = {}

    @contextmanager
    def pieces(self, image: Pixels) -> Iterator[list[Piece]]:
        """The tokens and image parts that stand for one image, valid inside the block."""
        digest = hashlib.sha256(image.tobytes() + repr(image.shape).encode()).hexdigest()
        with self._encoder.chunks(image) as chunks:
            groups: list[list[Piece]] = [
                [ImagePiece((digest, i), chunk)] if isinstance(chunk, ImageChunk) else [*chunk]
                for i, chunk in enumerate(chunks)
            ]
            if self._one_tile:
                # The last image part is the overview; the slice before it only repeats it at twice the cost.
                opening = [token for token in groups[-3] if self._llama.detokenize([token], special=True).strip()]
                groups = [opening, *groups[-2:]]
            yield [piece for group in groups for piece in group]

    def evaluate(self, piece: ImagePiece) -> None:
        """Has the model read the piece, at the end of its context."""
        embeddings = self._encoded.pop(piece) if piece in self._encoded else self._encoder.encode(piece.chunk)
        self._encoded = dict([*self._encoded.items(), (piece, embeddings)][-IMAGES_KEPT:])
        self._encoder.evaluate(piece.chunk, embeddings)

    def close(self) -> None:
        self._encoder.close()


def _open_encoder(path: Path, llama: Any, threads: int, int8: bool) -> "ImageEncoder | TileEncoder":
    if not int8:
        return ImageEncoder(path, llama, threads)
    from .tile_encoder import TileEncoder

    return TileEncoder(path, llama, threads)
