"""The result type of every check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report. `mend` says what to do about a warning or a failure."""

    check: str
    status: Literal["ok", "warn", "fail"]  # with a warning, a run works, but worse or less privately than it could
    text: str
    mend: str = ""
