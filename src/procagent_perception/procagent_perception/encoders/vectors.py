"""The type of what an encoder gives, and of all that is computed from it."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
