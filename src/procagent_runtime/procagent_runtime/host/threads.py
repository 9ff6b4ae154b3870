"""How the threads of torch and llama.cpp wait for one another. It must be settled before either is loaded."""

import os


def share_the_cores() -> None:
    # Spinning for long takes the cores from the other nodes, and sleeping at once doubles the time of a token.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
