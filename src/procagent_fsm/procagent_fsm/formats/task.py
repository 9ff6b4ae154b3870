"""A task on disk: a guide file, or a folder with task.yaml and whatever training has added."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from procagent_fsm.model.evidence_spec import Timer
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.variants import without_camera
from procagent_runtime.errors import InputError
from procagent_runtime.io.swaps import settled
from procagent_runtime.io.text import decode, hint, read_bytes
from procagent_runtime.language import sentence
from procagent_runtime.manuals.reading import is_document
from procagent_runtime.models.profiles import VerifierSettings

from .fit import Fit
from .parsing import parse_procedure

TASK_FILE = "task.yaml"
FIT_FILE = "fit.yaml"
WEIGHTS_FILE = "proposer.safetensors"
TASK_FILES = (TASK_FILE, FIT_FILE, WEIGHTS_FILE)
IMAGES_FOLDER = "images"
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png")
LARGEST_TASK = 1_000_000
REVIEW_FILE = "review.html"


@dataclass(frozen=True)
class Task:
    """A procedure as it was loaded, with its file and what training has measured."""

    path: Path  # of the task file
    source: str
    sha256: str
    procedure: Procedure
    fit: Fit
    weights: Path | None

    @property
    def notes(self) -> list[Path]:
        """The documents in the task's folder. A task file of another name does not make its neighbours its own."""
        beside = self.path.parent.iterdir() if self.path.name == TASK_FILE else ()
        # Word keeps a file that begins with ~$ beside each that is open.
        own = (path for path in beside if path.name != REVIEW_FILE and not path.name.startswith((".", "~$")))
        return sorted(path for path in own if is_document(path))

    @property
    def warning(self) -> str:
        """What to tell the person if the task has not been trained on real footage; otherwise empty."""
        if not self.procedure.needs_proposer or (self.weights and self.fit.footage == "real"):
            return ""
        if self.weights:
            return sentence("run_notices.trained_on_rendered", task=self.procedure.id)
        return sentence("run_notices.untrained", task=self.procedure.id)

    @property
    def advice(self) -> str:
        """The `warning`, and what to do about it, for whoever sets the task up."""
        return f"{self.warning} {sentence('run_notices.how_to_train')}" if self.warning else ""

    def usual_s(self, step: Step) -> float:
        """How long one repetition of a step usually takes; 0 if that is not known."""
        trigger = step.evidence.trigger if step.evidence else None
        if isinstance(trigger, Timer) and isinstance(trigger.duration_s, int):
            return float(trigger.duration_s)
        return self.fit.usual_s(step.id)

    def trust(self, verifier: VerifierSettings) -> tuple[float, ...]:
        """How far the verifier's verdict counts for each step, from 0 to 1."""
        if verifier.consulted != "earned":
            return (float(verifier.consulted == "always"),) * len(self.procedure.steps)
        if (record := self.fit.verifier) and record.fitted:
            return tuple(self.fit.trust(step, record.model, 0.0) for step in self.procedure.ids)
        return tuple(self.fit.trust(step, verifier.model.name, verifier.trust) for step in self.procedure.ids)

    def without_camera(self) -> "Task":
        """The task as it is followed on the person's word. What was learnt of its looks no longer applies."""
        fit = self.fit.model_copy(update={"sight": {}})
        return replace(self, procedure=without_camera(self.procedure), fit=fit, weights=None)

    def require_variants(self, text: str) -> None:
        """Raises InputError unless a list such as "large,ptfe" names options of the task's choices, one of each."""
        known = {option.casefold(): option for step in self.procedure.steps for option in step.variants}
        names = [name.strip() for name in text.split(",") if name.strip()]
        for name in names:
            if name.casefold() not in known:
                offer = hint(name, list(known.values())) if known else "it has none"
                raise InputError(f"{self.procedure.id} has no variant '{name}'; {offer}")
        chosen = {name.casefold() for name in names}
        for step in self.procedure.steps:
            if len(both := [option for option in step.variants if option.casefold() in chosen]) > 1:
                raise InputError(f"'{both[0]}' and '{both[1]}' are variants of one choice; give one")

    def require_approval(self) -> None:
        if not self.procedure.approved:
            kind = "guide" if self.procedure.guide else "task"
            raise InputError(f"{self.path}: this {kind} is a draft; review it, then run `procagent approve` on it")


def reference_images(task_file: Path) -> dict[str, Path]:
    """The pictures in the folder that lies beside task.yaml, by step id."""
    beside = task_file.with_name(IMAGES_FOLDER).glob("*") if task_file.name == TASK_FILE else ()
    return {path.stem.lower(): path for path in sorted(beside) if path.suffix.lower() in IMAGE_SUFFIXES}


def picture_of(task_file: Path, step: Step) -> Path | None:
    """The picture that a step names, or else the one that has its id."""
    if step.briefing.picture:
        return task_file.with_name(IMAGES_FOLDER) / step.briefing.picture
    return reference_images(task_file).get(step.id)


def read_task(path: Path) -> Task:
    if path.name != TASK_FILE or not path.parent.is_dir():
        return _read(path)
    with settled(path.parent):
        return _read(path)


def _read(path: Path) -> Task:
    data = read_bytes(path, LARGEST_TASK)
    source = decode(data, path)
    procedure = parse_procedure(source, path)
    # Training belongs to the folder's own task file, not to a variant that lies beside it.
    fit, weights = (path.with_name(other) for other in (FIT_FILE, WEIGHTS_FILE))
    own = path.name == TASK_FILE
    return Task(
        path=path.absolute(),
        source=source,
        sha256=hashlib.sha256(data).hexdigest(),
        procedure=procedure,
        fit=Fit.read(fit) if own and fit.exists() else Fit(),
        weights=weights.absolute() if own and weights.exists() else None,
    )
