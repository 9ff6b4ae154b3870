"""The setting that turns off the short cuts of a graph's start. It is the baseline of `procagent bench`."""

import os

from procagent_runtime.errors import InputError

SETTING = "PROCAGENT_START"
QUICK, PLAIN = "quick", "plain"


def starts_plainly() -> bool:
    """Whether each node imports its libraries for itself, and a run waits for every model, needed or not."""
    choice = os.environ.get(SETTING) or QUICK
    if choice not in (QUICK, PLAIN):
        raise InputError(f"{SETTING} is '{choice}'; the choices are {QUICK} or {PLAIN}")
    return choice == PLAIN
