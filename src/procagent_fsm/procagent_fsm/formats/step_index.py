"""The steps of a validated task file, by number and by id, with the place of each for error messages."""

from procagent_fsm.model.procedure import MAX_STEPS, fold_label
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Document, Place
from procagent_runtime.io.text import hint

from .task_entries import STEP_KEYS_OF_FORMAT_3, StepEntry, TaskEntry


class StepIndex:
    """Finds steps by name. Making it checks the names, and that the file's format has the keys that it uses."""

    def __init__(self, document: Document, task: TaskEntry) -> None:
        self.document, self.task = document, task
        self.entries: list[StepEntry] = [step for phase in task.phases for step in phase.steps]
        self.phase_of = [p for p, phase in enumerate(task.phases) for _ in phase.steps]
        self.places: list[Place] = [
            ("phases", p, "steps", s) for p, phase in enumerate(task.phases) for s in range(len(phase.steps))
        ]
        self.ids = [step.id for step in self.entries]
        self._check_names()
        self._check_format()

    def error(self, step: int, cause: str, *keys: str) -> InputError:
        """An error at a step's line, or at that of one of its keys."""
        return self.document.error((*self.places[step], *keys), cause)

    def find(self, name: str, place: Place) -> int:
        """The step of this name, which is written at `place`. A removal is no step to refer to."""
        if name not in self.ids:
            raise self.document.error(place, f"no step is called '{name}'; {hint(name, self.ids)}")
        if self.entries[step := self.ids.index(name)].undoes:
            raise self.document.error(place, f"'{name}' only undoes another step, so nothing can depend on it")
        return step

    def named_by(self, step: int, names: tuple[str, ...], *keys: str) -> list[int]:
        """The steps that one of a step's keys names."""
        return [self.find(name, (*self.places[step], *keys)) for name in dict.fromkeys(names)]

    def _check_names(self) -> None:
        if len(self.entries) > MAX_STEPS:
            raise self.error(MAX_STEPS, f"a task has at most {MAX_STEPS} steps")
        owners: dict[str, int] = {}
        for i, step in enumerate(self.entries):
            for name in (step.id, *step.aliases):
                if owners.setdefault(fold_label(name), i) != i:
                    raise self.error(i, f"'{name}' already names the step '{self.ids[owners[fold_label(name)]]}'")
            self.named_by(i, step.after, "after")
        phase_ids = [phase.id for phase in self.task.phases]
        for i, name in enumerate(phase_ids):
            if name in phase_ids[:i]:
                raise self.document.error(("phases", i), f"two phases are called '{name}'")

    def _check_format(self) -> None:
        if self.task.format >= 3:
            for i, step in enumerate(self.entries):
                try:
                    if step.evidence:
                        step.evidence.require_known_units()
                except ValueError as error:
                    raise self.error(i, str(error), "evidence") from None
            return
        newer: list[Place] = [
            (key,) for key in ("coaching", "document", "version") if key in self.task.model_fields_set
        ]
        for p, phase in enumerate(self.task.phases):
            newer += [("phases", p, key) for key in ("when", "one_of") if key in phase.model_fields_set]
        for place, step in zip(self.places, self.entries, strict=True):
            newer += [(*place, key) for key in STEP_KEYS_OF_FORMAT_3 if key in step.model_fields_set]
            if step.evidence:
                newer += [(*place, "evidence", key) for key in step.evidence.keys_of_format_3]
                if step.optional:
                    cause = "a step with 'evidence' cannot be optional before `format: 3`"
                    raise self.document.error((*place, "optional"), cause)
        if newer:
            raise self.document.error(newer[0], f"'{newer[0][-1]}' needs `format: 3` at the top of the file")
