"""Tells an unchanged scene from sensor noise, so that no model looks at it twice."""

import numpy as np

from procagent_runtime.io.images import Pixels, fit_within

SIDE = 160  # averaging down to this removes noise, and still shows a digit on a display
LEVELS = 10


class Stillness:
    """Remembers the last picture that showed a change."""

    def __init__(self) -> None:
        self._kept: tuple[Pixels, Pixels] | None = None

    def settle(self, pixels: Pixels) -> Pixels:
        """The remembered picture itself while new ones show the same, or else the new one.

        So slow drift adds up, and is seen.
        """
        small = fit_within(pixels, SIDE)
        kept = self._kept
        if not kept or kept[0].shape != pixels.shape or np.abs(small.astype(np.int16) - kept[1]).max() > LEVELS:
            kept = self._kept = pixels, small
        return kept[0]
