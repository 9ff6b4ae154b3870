"""The mean of a measure over many trials, with its confidence interval."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

RESAMPLES = 2000


def estimate(samples: Iterable[tuple[str, Sequence[float]]]) -> dict[str, Any] | None:
    """The mean of (group, values) samples, and a 95% interval from resampling whole groups. One group gives none."""
    groups: dict[str, list[float]] = defaultdict(list)
    for group, values in samples:
        groups[group] += values
    kept = [values for values in groups.values() if values]
    if not kept:
        return None
    sums, counts = np.array([sum(values) for values in kept]), np.array([len(values) for values in kept])
    drawn = np.random.default_rng(0).integers(0, len(kept), (RESAMPLES, len(kept)))
    ends = np.percentile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), (2.5, 97.5))
    low, high = (round(float(end), 4) if len(kept) > 1 else None for end in ends)
    return {"mean": round(float(sums.sum() / counts.sum()), 4), "low": low, "high": high, "n": int(counts.sum())}
