"""A proposal: what learning from a task's runs came to, with before and after for each step."""

import hashlib
from pathlib import Path

from pydantic import ValidationError

from procagent_fsm.formats.task import Task
from procagent_runtime.io.documents import Strict
from procagent_runtime.io.swaps import settled

from .folders import proposals_folder
from .writer import fit_sha256

PROPOSAL_FILE = "proposal.json"


class Figures(Strict):
    """How a step is followed, and how the camera did on it in runs that the fit had not seen."""

    by_sight: bool
    done: int
    found: int
    reported: int

    def __str__(self) -> str:
        false = f", {self.reported - self.found} false" if self.reported > self.found else ""
        return f"by sight: {self.found} of {self.done} found{false}" if self.by_sight else "on the person's word"


class StepChange(Strict):
    """One step under the present fit, and under the proposed one."""

    step: str
    title: str
    before: Figures
    after: Figures
    advice: str


class Proposal(Strict):
    """The contents of proposal.json. Unless there is a `refusal`, the proposed task's files lie beside it."""

    format: int = 1
    task_sha256: str  # with the next, the task that it would replace
    fit_sha256: str
    runs: tuple[str, ...]
    refusal: str  # why it is not offered
    steps: tuple[StepChange, ...]


def proposal_folder(records: Path, task: Task) -> Path:
    return proposals_folder(records) / hashlib.sha256(bytes(task.path.parent.resolve())).hexdigest()[:16]


def read_proposal(records: Path, task: Task) -> Proposal | None:
    """The last proposal, unless the task or its fit has changed since. It can always be made again."""
    try:
        with settled(folder := proposal_folder(records, task)):
            proposal = Proposal.model_validate_json((folder / PROPOSAL_FILE).read_bytes())
    except (OSError, ValidationError):
        return None
    return proposal if (proposal.task_sha256, proposal.fit_sha256) == (task.sha256, fit_sha256(task)) else None
