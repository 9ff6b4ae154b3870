"""The lines that `procagent rehearse` reads: what the person types, and directions in square brackets."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from procagent_fsm.model.procedure import Procedure
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint

LONGEST_WAIT_S = 24 * 3600
DIRECTION = re.compile(r"\[\s*(\w*)\s*(.*?)\s*\]")
FORMS = "[hear TEXT], [do STEP], [wait SECONDS] or [new]"


@dataclass(frozen=True)
class Turn:
    """One line of input."""

    kind: Literal["type", "hear", "do", "wait", "new"]
    text: str = ""  # what is said, or the step's id
    seconds: float = 0.0


def parse_turn(line: str, procedure: Procedure) -> Turn:
    """Raises InputError for a direction that is none."""
    if not line.lstrip().startswith("["):
        return Turn("type", line.strip())
    match = DIRECTION.fullmatch(line.strip())
    name, rest = (match[1].lower(), match[2]) if match else ("", "")
    if name == "hear":
        return Turn("hear", rest)
    if name == "new" and not rest:
        return Turn("new")
    if name == "do" and rest:
        if (step := procedure.labelled(rest)) is None:
            raise InputError(f"no step is called '{rest[:80]}'; {hint(rest, procedure.ids)}")
        return Turn("do", procedure.ids[step])
    if name == "wait":
        seconds = float(rest) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", rest) else math.inf
        if seconds > LONGEST_WAIT_S:
            raise InputError(f"[wait] takes a number of seconds up to {LONGEST_WAIT_S}, as in [wait 90]")
        return Turn("wait", seconds=seconds)
    raise InputError(f"a line in square brackets is one of {FORMS}")
