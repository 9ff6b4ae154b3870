"""A schema 1 guide file of NVIDIA's procedure-capture-replay sample, and how it becomes a procedure."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictInt, field_validator

from procagent_fsm.model import evidence_spec
from procagent_fsm.model.evidence_spec import (
    LONGEST_QUESTION,
    LONGEST_TIMER_S,
    EvidenceSpec,
    Guide,
    Patch,
    Policy,
    Ref,
    Timer,
    Tool,
    ValueType,
    View,
)
from procagent_fsm.model.guards import AllOf, AtLeast
from procagent_fsm.model.patterns import compiling
from procagent_fsm.model.procedure import MAX_STEPS, Knowledge, Phase, Procedure, Step
from procagent_runtime.io.documents import Document, Place, Strict, shown
from procagent_runtime.io.text import hint, listed

SCHEMA_VERSION = 1
REFERENCE = "$state."
# Each trigger's one argument, that argument's type, and its result fields.
TRIGGERS = {
    "current_view": ("question", "string", ("text",)),
    "clock__timer": ("duration_s", "integer", ("elapsed_s", "remaining_s", "expired")),
}


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise ValueError(f"'{name}' must be lower-case letters, digits, _ and -, and start with a letter")
    return name


def _distinct(names: tuple[Any, ...]) -> tuple[Any, ...]:
    if twice := [name for i, name in enumerate(names) if name in names[:i]]:
        raise ValueError(f"'{twice[0]}' is given twice")
    return names


Text = Annotated[str, Field(min_length=1, strict=True)]
Id = Annotated[Text, AfterValidator(_identifier)]
Positive = Annotated[StrictInt, Field(ge=1)]
Names = Annotated[tuple[Text, ...], AfterValidator(_distinct)]


class TaskEntry(Strict):
    """The `task` section."""

    id: Id
    name: Text
    version: Positive
    status: Literal["draft", "approved"]
    start_step: Text
    foreground_prompt: Text
    complete_message: Text
    source_session: Text = ""  # of an earlier revision of schema 1; it has no effect


class FieldEntry(Strict):
    """One field of `state`."""

    type: ValueType
    description: Text
    initial: Any = None


class PolicyEntry(Strict):
    """A step's `voice` or `agent`."""

    prompt: Text
    tools: Annotated[tuple[Tool, ...], AfterValidator(_distinct)] = ()


class TriggerEntry(Strict):
    """A step's `trigger`."""

    function: Literal["current_view", "clock__timer"]
    interval_s: float = Field(gt=0)
    arguments: dict[str, Any]
    result_field: Text | None = None

    @field_validator("interval_s", mode="before")
    @classmethod
    def _is_no_boolean(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("it is a number of seconds")
        return value


class EvidenceEntry(Strict):
    """A step's `evidence`."""

    pattern: Annotated[Text, AfterValidator(compiling)]
    consecutive: Positive
    commit: dict[str, Any] = Field(default_factory=dict)


class MessagesEntry(Strict):
    """A step's `messages`."""

    enter: Text
    complete: Text
    skip: Text


class StepEntry(Strict):
    """One item of `steps`."""

    id: Id
    title: Text
    reads: Names = ()
    writes: Names = Field(min_length=1)
    trigger: TriggerEntry
    voice: PolicyEntry
    agent: PolicyEntry | None = None
    evidence: EvidenceEntry | None = None
    complete_when: dict[str, Any] = Field(min_length=1)
    next: Text | None = None
    state_on_skip: dict[str, Any] = Field(default_factory=dict)
    complete_on_skip: StrictBool = False
    finish_on_complete: StrictBool = False
    messages: MessagesEntry


class GuideEntry(Strict):
    """The whole file."""

    schema_version: int
    task: TaskEntry
    state: dict[Id, FieldEntry] = Field(min_length=1)
    steps: tuple[StepEntry, ...] = Field(min_length=1, max_length=MAX_STEPS)


def to_procedure(document: Document) -> Procedure:
    _refuse_other_formats(document)
    document.require_plain_keys()
    return _Builder(document, document.validate(GuideEntry)).build()


def _refuse_other_formats(document: Document) -> None:
    version, steps = document.data.get("schema_version"), document.data.get("steps")
    if version is None:
        cause = "'schema_version' is missing. Only schema 1 guides can be read, not the older workflow format"
        raise document.error((), f"{cause} of the tea-making sample and the workflow recorder")
    if type(version) is not int or version != SCHEMA_VERSION:
        cause = f"schema_version: {shown(version)} is not supported; only {SCHEMA_VERSION} is"
        raise document.error(("schema_version",), cause)
    for i, step in enumerate(steps if isinstance(steps, list) else ()):
        if isinstance(step, dict) and isinstance(step.get("evidence"), dict) and "condition" in step["evidence"]:
            cause = "evidence.condition belongs to another revision of the format; schema 1 has 'pattern'"
            raise document.error(("steps", i, "evidence", "condition"), cause)


class _Builder:
    """Turns a validated guide into a procedure, and checks what its entries say of one another."""

    def __init__(self, document: Document, guide: GuideEntry) -> None:
        self._error, self._guide = document.error, guide
        self._fields = {name: evidence_spec.Field(name, **dict(entry)) for name, entry in guide.state.items()}

    def build(self) -> Procedure:
        task, steps = self._guide.task, []
        for name, field in self._guide.state.items():
            if "initial" in field.model_fields_set:
                self._check_value(name, field.initial, ("state", name, "initial"))
        written: set[str] = set()
        for position, index in enumerate(self._chain()):
            entry = self._guide.steps[index]
            guard = AtLeast(((position - 1, 1),), 1) if position else AllOf()
            evidence = self._evidence(entry, ("steps", index), written)
            knowledge = Knowledge(how=entry.messages.enter)
            steps.append(Step(entry.id, entry.title.rstrip("."), guard, knowledge=knowledge, evidence=evidence))
            written |= set(entry.writes)
        phase = Phase(task.id, task.name, AtLeast(((len(steps) - 1, 1),), 1))
        guide = Guide(task.version, task.foreground_prompt, task.complete_message)
        fields, approved = tuple(self._fields.values()), task.status == "approved"
        return Procedure(task.id, task.name, (phase,), tuple(steps), fields=fields, guide=guide, approved=approved)

    def _chain(self) -> list[int]:
        """The steps' places in the file, in the order in which they are done."""
        ids = [step.id for step in self._guide.steps]
        for i, step_id in enumerate(ids):
            if step_id in ids[:i]:
                raise self._error(("steps", i, "id"), f"two steps are called '{step_id}'")
        chain: list[int] = []
        name: str | None = self._guide.task.start_step
        place: Place = ("task", "start_step")
        while name is not None:
            if name not in ids:
                raise self._error(place, f"no step is called '{name}'; {hint(name, ids)}")
            if ids.index(name) in chain:
                raise self._error(place, f"'next' leads back to '{name}'; the last step has `next: null`")
            chain.append(ids.index(name))
            name, place = self._guide.steps[chain[-1]].next, ("steps", chain[-1], "next")
        if unreached := [i for i in range(len(ids)) if i not in chain]:
            raise self._error(("steps", unreached[0]), f"no step's 'next' leads to '{ids[unreached[0]]}'")
        return chain

    def _evidence(self, step: StepEntry, place: Place, written_before: set[str]) -> EvidenceSpec:
        for key in ("reads", "writes"):
            for name in getattr(step, key):
                if name not in self._fields:
                    raise self._error((*place, key), f"no state field is called '{name}'; {hint(name, self._fields)}")
        needed = self._patch(step, step.complete_when, (*place, "complete_when"))
        commit = self._patch(step, step.evidence.commit if step.evidence else {}, (*place, "evidence", "commit"))
        if commit and (unmet := [name for name, value in needed if (name, value) not in commit]):
            raise self._error((*place, "evidence", "commit"), f"the commit does not satisfy complete_when: {unmet[0]}")
        if not (commit or step.agent):
            raise self._error(place, "'agent' is missing; a step needs one unless it has evidence.commit")
        if all(name in written_before or self._fields[name].initial == value for name, value in needed):
            cause = "complete_when needs a field of this step's own: one that starts unmet, and no earlier step writes"
            raise self._error((*place, "complete_when"), cause)
        if step.finish_on_complete and step.next is not None:
            raise self._error((*place, "finish_on_complete"), "only the last step can have finish_on_complete")
        return EvidenceSpec(
            trigger=self._trigger(step, (*place, "trigger")),
            interval_s=step.trigger.interval_s,
            pattern=step.evidence.pattern if step.evidence else "",
            consecutive=step.evidence.consecutive if step.evidence else 0,
            commit=commit,
            observer=Policy(**dict(step.agent)) if step.agent and not commit else None,
            reads=step.reads,
            writes=step.writes,
            complete_when=needed,
            on_skip=self._patch(step, step.state_on_skip, (*place, "state_on_skip")),
            skip_ends_run=step.complete_on_skip,
            waits=not step.finish_on_complete,
            voice=Policy(**dict(step.voice)),
            **dict(step.messages),
        )

    def _trigger(self, step: StepEntry, place: Place) -> View | Timer:
        trigger = step.trigger
        key, kind, results = TRIGGERS[trigger.function]
        if trigger.result_field not in (None, *results):
            cause = f"the result_field of {trigger.function} is {listed(results, 'or')}, not '{trigger.result_field}'"
            raise self._error((*place, "result_field"), cause)
        for other in trigger.arguments:
            if other != key:
                raise self._error((*place, "arguments", other), f"{trigger.function} takes only '{key}', not '{other}'")
        value, place = trigger.arguments.get(key), (*place, "arguments", key)
        if isinstance(value, str) and value.startswith(REFERENCE):
            value = Ref(value.removeprefix(REFERENCE))
            if value.name not in (*step.reads, *step.writes):
                raise self._error(place, f"'{value.name}' is not among this step's reads and writes")
            if self._fields[value.name].type != kind:
                raise self._error(place, f"'{key}' needs a field of type {kind}, which '{value.name}' is not")
        elif kind == "string" and not (isinstance(value, str) and value.strip() and len(value) <= LONGEST_QUESTION):
            raise self._error(place, f"'question' must be text of 1 to {LONGEST_QUESTION} characters")
        elif kind == "integer" and not (type(value) is int and 0 < value <= LONGEST_TIMER_S):
            raise self._error(place, "'duration_s' must be a whole number of seconds above 0")
        argument: Any = value
        return View(argument) if kind == "string" else Timer(argument, trigger.result_field or "")

    def _patch(self, step: StepEntry, values: Mapping[str, Any], place: Place) -> Patch:
        for name, value in values.items():
            if name not in step.writes:
                raise self._error((*place, name), f"'{name}' is not among this step's writes")
            self._check_value(name, value, (*place, name))
        return tuple(values.items())

    def _check_value(self, name: str, value: object, place: Place) -> None:
        if not (field := self._fields[name]).accepts(value):
            advice = "; put it in quotes" if field.type == "string" else ""
            raise self._error(place, f"'{name}' is of type {field.type}, but YAML reads this as {shown(value)}{advice}")
