"""Converts a linear task to a schema 1 guide, which NVIDIA's xr-ai replay can run too."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import yaml

from procagent_agent.dialogue import briefings
from procagent_agent.wording.phrases import joined
from procagent_fsm.formats.guide_file import SCHEMA_VERSION
from procagent_fsm.formats.task import Task
from procagent_fsm.formats.ways_through import outcomes_of
from procagent_fsm.model import rules
from procagent_fsm.model.evidence_spec import LONGEST_QUESTION, Timer, View
from procagent_fsm.model.guards import holds
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.variants import given
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed
from procagent_runtime.language import sentence, word_pattern

CHECK_EVERY_S, CONSECUTIVE = 3, 2
NEVER = "(?!)"  # a pattern that nothing matches


def export(task: Task) -> tuple[str, list[str]]:
    """The guide's text, always a draft, and notes for whoever reviews it."""
    procedure = task.procedure
    if procedure.guide:
        raise InputError(f"{task.path}: this is a guide already")
    procedure = given(procedure, {name: cases[0] for name, cases in outcomes_of(procedure).items()})
    chain = _chain(replace(task, procedure=procedure))
    notes = [f"'{step.id}' is left out, because {_why_left_out(step)}" for step in procedure.steps if step not in chain]
    notes += [note for step in dict.fromkeys(chain) for note in _losses(step)]
    if procedure.has_rounds:
        notes.append("a guide has no rounds, so it holds the least number of them, in their usual order")
    names = [
        f"s{i}_{re.sub(r'[^a-z0-9_]', '', unicodedata.normalize('NFKD', step.id))}".rstrip("_")
        for i, step in enumerate(chain, 1)
    ]
    steps = []
    for i, (step, (name, following)) in enumerate(zip(chain, pairwise([*names, None]), strict=True)):
        assert name is not None
        title = step.title
        if step.count > 1:
            title = sentence(
                "exported_guide.numbered_title", title=title, number=chain[: i + 1].count(step), count=step.count
            )
        steps.append(_step(step, name, title[:1].upper() + title[1:] or name, following))
        if steps[-1]["evidence"]["pattern"] == NEVER:
            notes.append(
                f"'{name}' cannot complete until you give it a check: a guide cannot hold its kind of evidence"
            )
    if vague := [step.id for step in dict.fromkeys(chain) if not (step.evidence or step.knowledge.done_when)]:
        notes.append(f"these have no done_when, so say in their questions what the camera should see: {listed(vague)}")
    document = {
        "schema_version": SCHEMA_VERSION,
        "task": {
            "id": procedure.id if re.fullmatch(r"[a-z][a-z0-9_]*", procedure.id) else "guide",
            "name": procedure.name,
            "version": 1,
            "status": "draft",
            "start_step": names[0],
            "foreground_prompt": sentence("exported_guide.context", task=procedure.name),
            "complete_message": sentence("exported_guide.all_done", task=procedure.name),
        },
        "state": {
            f"{s['id']}_done": {"type": "boolean", "description": f"Done: {s['title']}.", "initial": False}
            for s in steps
        },
        "steps": steps,
    }
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=120), notes


def _why_left_out(step: Step) -> str:
    if step.is_removal:
        return "a guide cannot take a step back"
    if step.optional:
        return "a guide has no optional steps"
    if step.alternatives or step.decided_by:
        return "a guide has no choices, and holds only the first way"
    return "a guide has no loops or conditions"


def _losses(step: Step) -> Iterator[str]:
    """What a guide cannot hold of a step that it has."""
    if step.retry:
        yield f"'{step.id}' is tried without a limit or a way out, because a guide has no loops"
    if step.deadline:
        yield f"'{step.id}' loses its deadline, because a guide has none"
    if step.is_background_timer:
        yield f"the timer of '{step.id}' holds up all later steps, because a guide does one at a time"
    if step.briefing.acknowledge:
        yield f"the warnings of '{step.id}' are said, but a guide cannot wait for them to be acknowledged"
    if step.briefing.picture:
        yield f"'{step.id}' loses its picture, because a guide has none"


def _chain(task: Task) -> list[Step]:
    """The required steps in their only order, one entry for each repetition."""
    procedure: Procedure = task.procedure
    progress = rules.Progress.start(procedure)
    way = rules.plan(procedure, progress.counts)
    for step in way:
        short = rules.short_of_count(procedure, progress.counts)
        ready = tuple(i for i in short if holds(procedure.steps[i].guard, progress.counts))
        rivals = rules.in_turn(procedure, ready, None)
        # Steps with evidence of their own are taken in the file's order anyway.
        if len(rivals) > 1 and not all(procedure.steps[i].evidence for i in rivals):
            first, second = (procedure.ids[i] for i in rivals[:2])
            raise InputError(
                f"{task.path}: a guide is one chain, but '{first}' and '{second}' may come in either order"
            )
        progress = rules.advance(procedure, progress, step)
    if not way:
        raise InputError(f"{task.path}: every step is optional, so a guide would have none")
    return [procedure.steps[step] for step in way]


def _step(step: Step, name: str, title: str, following: str | None) -> dict[str, Any]:
    spec, knowledge, done = step.evidence, step.knowledge, f"{name}_done"
    condition = knowledge.done_when or sentence("exported_guide.step_finished", title=step.title)
    room = LONGEST_QUESTION - len(sentence("exported_guide.question", condition="{}"))
    question = sentence("exported_guide.question", condition=condition.rstrip(".")[:room])
    ready = word_pattern("visual_answers.ready").pattern
    function, arguments = "current_view", dict[str, object](question=question)
    evidence: dict[str, object] = {"pattern": ready, "consecutive": CONSECUTIVE, "commit": {done: True}}
    trigger: dict[str, object] = {"interval_s": CHECK_EVERY_S}
    if spec and isinstance(spec.trigger, Timer):
        function, arguments = "clock__timer", {"duration_s": spec.trigger.duration_s}
        trigger, evidence = (
            {"interval_s": 1, "result_field": "expired"},
            evidence | {"pattern": "true", "consecutive": 1},
        )
    elif spec and isinstance(spec.trigger, View) and spec.pattern and not spec.observer:
        arguments, evidence = {"question": spec.trigger.question}, evidence | {"pattern": spec.pattern}
        evidence["consecutive"] = spec.consecutive
    elif spec:
        evidence["pattern"] = NEVER
    advice = (
        knowledge.how,
        knowledge.done_when,
        *(sentence("exported_guide.mistake", mistake=mistake) for mistake in knowledge.mistakes),
    )
    return {
        "id": name,
        "title": title,
        "reads": [],
        "writes": [done],
        "trigger": {"function": function, **trigger, "arguments": arguments},
        "evidence": evidence,
        "voice": {"prompt": " ".join(filter(None, advice)) or f"{title}.", "tools": [function]},
        "complete_when": {done: True},
        "next": following,
        "messages": {
            "enter": joined(briefings.all_warnings(step), f"{title}.", briefings.needs(step), knowledge.how),
            "complete": sentence("exported_guide.step_done"),
            "skip": sentence("exported_guide.step_skipped"),
        },
    }
