"""Passages made ready for searching. A long document's index is kept in the cache, so it is made only once."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from procagent_agent import wording
from procagent_agent.dialogue import briefings
from procagent_agent.models import embedding
from procagent_agent.models.embedding import Embedder, Vectors
from procagent_runtime import manuals
from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io import sentence_splitter, text
from procagent_runtime.io.files import write_cache
from procagent_runtime.language import language_dir

from .notes import read_notes
from .passages import Passage
from .questions import roots

WORTH_KEEPING = 100  # passages; fewer are indexed in a moment


@dataclass(frozen=True)
class Entry:
    """A passage, with the vector of its meaning and the roots of its own words and its heading's."""

    passage: Passage
    vector: Vectors
    own: frozenset[str]
    heading: frozenset[str]


def index_passages(embedder: Embedder, passages: Sequence[Passage]) -> list[Entry]:
    if not passages:
        return []
    vectors = embedder.embed([f"{one.heading}. {one.text}".lstrip(". ") for one in passages])
    return [
        Entry(one, vector, roots(one.text), roots(one.heading)) for one, vector in zip(passages, vectors, strict=True)
    ]


def index_notes(embedder: Embedder, path: Path) -> list[Entry]:
    """The entries of a document. Raises InputError if it cannot be read."""
    file = index_file(embedder, path)
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), np.load(file) as arrays:
        rows = zip(json.loads(arrays["rows"].tobytes()), arrays["vectors"], strict=True)
        return [Entry(Passage(*one), vector, frozenset(own), frozenset(above)) for (one, own, above), vector in rows]
    entries = index_passages(embedder, read_notes(path))
    # A document that was saved anew meanwhile must not be kept under its old digest.
    if len(entries) >= WORTH_KEEPING and file == index_file(embedder, path):
        described = json.dumps([(astuple(one.passage), sorted(one.own), sorted(one.heading)) for one in entries])
        packed, vectors = np.frombuffer(described.encode(), np.uint8), np.stack([one.vector for one in entries])
        write_cache(file, lambda stream: np.savez(stream, rows=packed, vectors=vectors))
    return entries


def index_file(embedder: Embedder, path: Path) -> Path:
    """Where a document's index is kept: under a digest of all that it depends on. Passages cite the file's name."""
    key = repr((_code_digest(), embedder.spec, path.name)).encode() + text.read_bytes(path)
    return cache_dir() / "manuals" / f"{hashlib.sha256(key).hexdigest()[:32]}.npz"


@cache
def _code_digest() -> str:
    """A digest of the code and the wording that turn a document into entries."""
    packages = [Path(file).parent for file in (__file__, manuals.__file__, wording.__file__)]
    files = [file for package in packages for file in package.glob("*.py")]
    files += [Path(str(module.__file__)) for module in (briefings, embedding, sentence_splitter, text)]
    files += language_dir().glob("*/*.yaml")
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
