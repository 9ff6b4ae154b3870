"""The OpenMP settings by which the threads of torch and llama.cpp wait for one another."""

import os


def share_the_cores() -> None:
    """Makes idle threads spin briefly and then sleep. Call it before torch or llama.cpp is loaded."""
    # Spinning for long takes the cores from the other nodes, and sleeping at once doubles the time of a token.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
