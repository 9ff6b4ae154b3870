"""The intent classifier: logistic regression on sentence embeddings and n-grams."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from procagent_agent.models.embedding import Embedder, Vectors
from procagent_agent.wording.words import plain
from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache

from .intents import Intent, bare

INVERSE_PENALTY = 12.0
MEANING_WEIGHT = 1.3
COMMON = 30  # a word in this many examples belongs to no one task


class Classifier:
    """Gives each intent's probability for a text.

    It is fitted once. The n-grams and the weights are cached under a hash of all that they depend on: the embedder,
    the examples as they are read, and the settings.
    """

    def __init__(self, embedder: Embedder, examples: Mapping[str, Intent]) -> None:
        self._embedder, self._intents = embedder, list(dict.fromkeys(examples.values()))
        spread = Counter(word for text in examples for word in set(bare(text).split()))
        self._common = {word for word, count in spread.items() if count >= COMMON}
        # Embeddings know the topic. Word order says whether it is an order, a question or a remark.
        self._grams = [
            TfidfVectorizer(preprocessor=lambda text: f"^ {bare(text)} $", token_pattern=r"\S+", ngram_range=(1, 2)),
            TfidfVectorizer(preprocessor=bare, analyzer="char_wb", ngram_range=(3, 5), min_df=2),
            TfidfVectorizer(preprocessor=self._skeleton, token_pattern=r"\S+", ngram_range=(2, 4), min_df=2),
        ]
        settings = [(grams.analyzer, grams.ngram_range, grams.min_df) for grams in self._grams]
        forms = [(bare(text), self._skeleton(text)) for text in examples]
        recipe = repr((embedder.spec, examples, forms, settings, INVERSE_PENALTY, MEANING_WEIGHT))
        path = cache_dir() / "router" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npz"
        try:
            self._load(path)
        except (OSError, ValueError, EOFError, BadZipFile):
            self._fit(examples)
            write_cache(path, self._save)

    def odds(self, text: str) -> dict[Intent, float]:
        features = self._features([text], self._meanings([text]))
        shares = special.softmax((features @ self._weights[1:])[0] + self._weights[0])
        return dict(zip(self._intents, map(float, shares), strict=True))

    def _skeleton(self, text: str) -> str:
        """The form of a text, whatever task it is about: "the hinge is on" becomes "the _ is on"."""
        words = (word if word in self._common else "_ed" if word.endswith("ed") else "_" for word in bare(text).split())
        return f"^ {' '.join(word for word, _ in groupby(words))} $"

    def _load(self, path: Path) -> None:
        with np.load(path) as fitted:
            self._centre, self._weights = fitted["centre"], fitted["weights"]
            for i, grams in enumerate(self._grams):
                grams.vocabulary_ = {gram: place for place, gram in enumerate(fitted[f"grams_{i}"].tolist())}
                grams.idf_ = fitted[f"idf_{i}"]

    def _save(self, file: BinaryIO) -> None:
        arrays: dict[str, Any] = {"centre": self._centre, "weights": self._weights}
        for i, grams in enumerate(self._grams):
            arrays |= {f"grams_{i}": grams.get_feature_names_out().astype(str), f"idf_{i}": grams.idf_}
        np.savez(file, **arrays)

    def _fit(self, examples: Mapping[str, Intent]) -> None:
        for grams in self._grams:
            grams.fit(examples)
        meanings, labels = self._meanings(list(examples)), [self._intents.index(one) for one in examples.values()]
        self._centre = meanings.mean(axis=0)
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=500, tol=1e-4)
        with threadpool_limits(1):
            model.fit(self._features(list(examples), meanings), labels)
        self._weights = np.vstack([model.intercept_, model.coef_.T], dtype=np.float32)

    def _meanings(self, texts: Sequence[str]) -> Vectors:
        return self._embedder.layers([plain(text).rstrip(".?!") for text in texts])

    def _features(self, texts: Sequence[str], meanings: Vectors) -> Any:
        centred = meanings - self._centre
        dense = MEANING_WEIGHT * (centred / np.linalg.norm(centred, axis=2, keepdims=True)).reshape(len(texts), -1)
        return sparse.hstack([dense, *(grams.transform(texts) for grams in self._grams)], "csr", np.float32)
