"""Matching what takes show to a document's steps. The document keeps its say; the takes add looks and timing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import mean

from procagent.datasets.step_files import Span
from procagent.teaching.extraction import extract
from procagent.teaching.findings import Findings, Take, at
from procagent.teaching.models import TeachingModels
from procagent.teaching.narration import contradict
from procagent_fsm.formats.editable import EditableTask
from procagent_fsm.model.procedure import Procedure, fold_label

ALIKE, PLACE = 0.4, 0.3  # the least likeness of words, and what standing at the other end of the job takes off it


@dataclass(frozen=True)
class Matched:
    """Each take's spans by step id, and where the takes and the document disagree."""

    spans: dict[Take, list[Span]]
    labels: dict[str, list[str]]  # as written in step files, by step id
    disagreements: list[str]


def match(takes: Sequence[Take], procedure: Procedure, models: TeachingModels) -> Matched:
    findings = extract(models.narrated(takes), models)
    owners = _owners(findings, procedure, models)
    spans = {
        take: [replace(span, label=owners[span.label]) for span in found if span.label in owners]
        for take, found in findings.spans.items()
    }
    spans = {take: _with_twins_apart(found, procedure) for take, found in spans.items()}
    labels: dict[str, list[str]] = defaultdict(list)
    for key, step_id in owners.items():
        labels[step_id] += [label for label in findings.actions[key].labels if procedure.labelled(label) is None]
    return Matched(spans, labels, [*_extra(findings, owners), *_disagreements(spans, procedure)])


def give_to_the_camera(task: EditableTask, matched: Matched) -> None:
    """Has each step that was filmed, and that only waits for the person's word, watched instead."""
    filmed = {span.label for take, spans in matched.spans.items() if take.source for span in spans}
    for name, step in task.steps.items():
        if matched.labels.get(name):
            step["aliases"] = [*step.get("aliases", ()), *matched.labels[name]]
        if name in filmed and step.get("evidence") == {"word": True}:
            task.give_to_the_camera(step)


def _owners(findings: Findings, procedure: Procedure, models: TeachingModels) -> dict[str, str]:
    """For each action of the takes that is in the document, the id of its step."""
    steps, owners = [step for step in procedure.steps if not step.is_removal], {}
    titles, texts = (
        models.meanings(texts) for texts in ([s.title for s in steps], [s.knowledge.how or s.title for s in steps])
    )
    for key, action in findings.actions.items():
        named = [i for label in action.labels if (i := procedure.labelled(label)) is not None]
        numbers = [
            int(m[1]) for label in action.labels if (m := re.fullmatch(r"(?:step)?\W?_?(\d{1,3})", fold_label(label)))
        ]
        if named or (numbers and 0 < numbers[0] <= len(steps)):
            owners[key] = procedure.ids[named[0]] if named else steps[numbers[0] - 1].id
            continue
        meaning = models.meanings([action.title])[0]
        place = mean(
            (i + 0.5) / len(spans)
            for spans in findings.spans.values()
            for i, span in enumerate(spans)
            if span.label == key
        )
        scores = [
            max(float(titles[i] @ meaning), float(texts[i] @ meaning))
            - PLACE * abs((i + 0.5) / len(steps) - place)
            - contradict(step.title, action.title)
            for i, step in enumerate(steps)
        ]
        if max(scores) >= ALIKE:
            owners[key] = steps[scores.index(max(scores))].id
    return owners


def _with_twins_apart(spans: list[Span], procedure: Procedure) -> list[Span]:
    """Of steps that are worded alike, a take's first is the document's first, and so on."""
    result, seen = [], Counter[str]()
    for step_id, run in groupby(spans, lambda span: span.label):
        step = procedure.step(step_id)
        twins = [
            one.id for one in procedure.steps if (one.title, one.knowledge.how) == (step.title, step.knowledge.how)
        ]
        result += [replace(span, label=twins[min(seen[twins[0]], len(twins) - 1)]) for span in run]
        seen[twins[0]] += 1
    return result


def _extra(findings: Findings, owners: dict[str, str]) -> Iterator[str]:
    for key in (key for key in findings.actions if key not in owners):
        places = [
            at(take.name, span.start_s) for take, spans in findings.spans.items() for span in spans if span.label == key
        ]
        yield f"The takes show '{key}', which is not in the document: {'; '.join(places[:3])}."


def _disagreements(spans: dict[Take, list[Span]], procedure: Procedure) -> Iterator[str]:
    orders = {take.name: [name for name, _ in groupby(span.label for span in found)] for take, found in spans.items()}
    for step in (step for step in procedure.steps if not (step.is_removal or step.optional)):
        if len(lacking := [name for name, order in orders.items() if step.id not in order]) == len(orders):
            yield f"No take shows the step to {step.title}."
        elif lacking:
            yield f"The step to {step.title} is not in {', '.join(lacking)}."
        if again := [name for name, order in orders.items() if order.count(step.id) > step.count]:
            yield f"The step to {step.title} is done more often in {', '.join(again)} than the document says."
    swaps = defaultdict(list)
    for name, order in orders.items():
        for first, second in pairwise(dict.fromkeys(order)):
            if procedure.ids.index(first) > procedure.ids.index(second):
                swaps[procedure.step(first).title, procedure.step(second).title].append(name)
    for (first, second), names in swaps.items():
        yield f"In {', '.join(names)}, the step to {first} comes before the step to {second}, unlike in the document."
