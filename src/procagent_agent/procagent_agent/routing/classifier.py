"""The intent classifier: logistic regression on sentence embeddings and n-grams."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from procagent_agent.models.embedding import Embedder
from procagent_agent.wording.words import plain
from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache

from .intents import Intent, bare

INVERSE_PENALTY = 40.0
MEANING_WEIGHT = 1.2


class Classifier:
    """Gives each intent's probability for a text.

    It is fitted once. The weights are cached under a hash of all that they depend on: the embedder, the examples, the
    n-grams found in them, and the settings.
    """

    def __init__(self, embedder: Embedder, examples: Mapping[str, Intent]) -> None:
        self._embedder, self._intents = embedder, list(dict.fromkeys(examples.values()))
        # Embeddings know the topic. Word order says whether it is an order, a question or a remark.
        self._grams = [
            TfidfVectorizer(preprocessor=lambda text: f"^ {bare(text)} $", token_pattern=r"\S+", ngram_range=(1, 2)),
            TfidfVectorizer(preprocessor=bare, analyzer="char_wb", ngram_range=(3, 5), min_df=2),
        ]
        vocabularies = [list(grams.fit(examples).get_feature_names_out()) for grams in self._grams]
        recipe = repr((embedder.spec, examples, vocabularies, INVERSE_PENALTY, MEANING_WEIGHT))
        path = cache_dir() / "router" / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.npy"
        try:
            self._weights = np.load(path)
        except (OSError, ValueError, EOFError):
            self._weights = self._fit(examples)
            write_cache(path, lambda file: np.save(file, self._weights))

    def odds(self, text: str) -> dict[Intent, float]:
        shares = special.softmax((self._features([text]) @ self._weights[1:])[0] + self._weights[0])
        return dict(zip(self._intents, map(float, shares), strict=True))

    def _fit(self, examples: Mapping[str, Intent]) -> NDArray[np.float32]:
        model = LogisticRegression(C=INVERSE_PENALTY, max_iter=500, tol=1e-4)
        with threadpool_limits(1):
            model.fit(self._features(list(examples)), [self._intents.index(intent) for intent in examples.values()])
        return np.vstack([model.intercept_, model.coef_.T], dtype=np.float32)

    def _features(self, texts: Sequence[str]) -> Any:
        meanings = MEANING_WEIGHT * self._embedder.embed([plain(text).rstrip(".?!") for text in texts])
        return sparse.hstack([meanings, *(grams.transform(texts) for grams in self._grams)], "csr", np.float32)
