"""Has the real parser judge an edit, and puts its refusal in the editor's words."""

import re
from collections.abc import Mapping

from procagent_console.web.api import Conflict
from procagent_fsm.formats.parsing import parse_procedure
from procagent_runtime.errors import InputError

FIELD_NAMES = {
    "title": "Name",
    "how": "Instruction",
    "done_when": "Done when",
    "count": "Times",
    "optional": "May be left out",
    "warnings": "Warnings",
    "parts": "Parts",
    "tools": "Tools",
    "after": "Comes after",
    "guard": "Further rule",
    "deadline": "Deadline",
    "evidence": "Known to be done by",
}
KEY_NAMES = FIELD_NAMES | {
    "at_least": "At least",
    "at_most": "At most",
    "timer_s": "Timer",
    "within_s": "Deadline",
    "choice": "Options",
}


class Clash(Conflict):
    """Someone else has changed the same fields. `theirs` has what each holds now."""

    def __init__(self, theirs: dict[str, object]) -> None:
        super().__init__("Someone else has changed this meanwhile. Nothing of yours has been saved yet.")
        self.theirs = theirs


def checked(source: str, titles: Mapping[str, str]) -> str:
    """The text of a task file, if it is valid. `titles` stand for the ids in a refusal."""
    try:
        parse_procedure(source)
    except InputError as error:
        cause = re.sub(r"^task\.yaml(, line \d+)?: ('(evidence|steps)': )?", "", str(error))
        names = {**titles, **KEY_NAMES}
        cause = re.sub(r"'(\w+)'", lambda key: f"“{names[key[1]]}”" if names.get(key[1]) else key[0], cause)
        raise InputError(f"That cannot be saved: {cause}.") from None
    return source
