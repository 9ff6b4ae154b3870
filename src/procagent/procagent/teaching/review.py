"""Builds review.html, the self-contained page on which a draft is reviewed, and review.json."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from procagent.datasets.step_files import Span
from procagent.training.sight import describe
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.review import Label, Passage, Review, StepSource
from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.io.images import data_url, encode_jpeg, fit_within
from procagent_runtime.io.text import listed, printable

from .findings import Doubt, Findings, Take, at
from .integration import Plan
from .models import TeachingModels
from .pages import render

Pictures = Mapping[str, list[tuple[str, str]]]  # by label: where each is from, and its JPEG in base 64
MOST_PICTURES, PICTURE_PX = 3, 280
CONFUSED, WEAK = 0.1, 0.7
ENOUGH_TAKES = 3
MOST_NAMED = 3
BOX_W, BOX_H, GAP_X, GAP_Y = 190, 44, 18, 30


@dataclass(frozen=True)
class ReviewData:
    """Everything that the review page shows."""

    procedure: Procedure
    plan: Plan
    findings: Findings
    doubts: Sequence[Doubt]
    pictures: Pictures
    fit: Fit
    accuracy: float | None
    agreement: tuple[int, int] | None

    @property
    def steps(self) -> list[Step]:
        """The steps that there are rules for. The removals are named in their doubts."""
        return [step for step in self.procedure.steps if not step.is_removal]

    def reports(self, step_id: str) -> dict[str, float]:
        """What the proposer says during a step, in takes that it has not learnt from."""
        measured = self.fit.confusions.get("proposer")
        return measured.steps[step_id].body if measured and step_id in measured.steps else {}


def gather_pictures(findings: Findings, plan: Plan, models: TeachingModels) -> Pictures:
    """A few pictures of each step, from the middle of its first repetition in a take."""
    pictures: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for take, spans in findings.spans.items():
        firsts = {
            repetition.label: (repetition.start_s + repetition.end_s) / 2
            for repetition in reversed(plan.census.repetitions(spans))
        }
        wanted = sorted((t_s, label) for label, t_s in firsts.items() if len(pictures[label]) < MOST_PICTURES)
        if take.source and wanted:
            for (t_s, label), pixels in zip(wanted, models.frames(take.source, [t for t, _ in wanted]), strict=True):
                jpeg = encode_jpeg(fit_within(pixels, PICTURE_PX))
                pictures[label].append((at(take.name, t_s), data_url(jpeg)))
    return pictures


def page(review: ReviewData) -> str:
    procedure, steps = review.procedure, []
    for step, (label, rule) in zip(review.steps, review.plan.rules.items(), strict=True):
        action, reports = review.findings.actions[label], review.reports(step.id)
        steps.append(
            {
                "step": step,
                "rule": rule,
                "after": [procedure.step(other).title for other in rule.after],
                "pictures": review.pictures.get(label, ()),
                "quotes": sorted([*action.announcements, *action.advice], key=lambda quote: (quote.take, quote.t_s)),
                "sight": describe(review.fit.sight[step.id]) if step.id in review.fit.sight else "",
                "right": reports.get(step.id, 0.0) if reports else None,
                "confused": [
                    (procedure.step(s).title, x) for s, x in reports.items() if s != step.id and x >= CONFUSED
                ],
                "doubts": [doubt.text for doubt in review.doubts if doubt.label == label],
            }
        )
    return render(
        "review.html",
        review=review,
        steps=steps,
        graph=_layout(review),
        advice=list(_what_to_record(review)),
        doubts=[doubt.text for doubt in review.doubts if doubt.label not in review.plan.rules],
    )


def data(review: ReviewData, spans: Mapping[Take, Sequence[Span]]) -> Review:
    """What the page shows, for review.json. The spans are labelled with step ids."""
    sources = {}
    for label, rule in review.plan.rules.items():
        action = review.findings.actions[label]
        quotes = sorted([*action.announcements, *action.advice], key=lambda quote: (quote.take, quote.t_s))
        sources[rule.id] = StepSource(
            passages=[Passage(text=printable(quote.text), place=printable(quote.place)) for quote in quotes],
            doubts=[printable(doubt.text) for doubt in review.doubts if doubt.label == label],
        )
    doubts = [printable(doubt.text) for doubt in review.doubts if doubt.label not in review.plan.rules]
    return Review(steps=sources, takes=labels_of(spans), doubts=doubts, advice=list(_what_to_record(review)))


def labels_of(spans: Mapping[Take, Sequence[Span]]) -> dict[str, list[Label]]:
    """The spans of each take that has a recording."""
    return {
        printable(take.path.name): [Label(start_s=max(0, s.start_s), end_s=s.end_s, step=s.label) for s in found]
        for take, found in spans.items()
        if take.source
    }


def _what_to_record(review: ReviewData) -> Iterator[str]:
    takes, steps = list(review.findings.spans), review.steps
    filmed = sum(take.source is not None for take in takes)
    if filmed < ENOUGH_TAKES:
        yield f"Film {ENOUGH_TAKES - filmed} more, with the camera where it will stay."
    if any(action.looks_like for action in review.findings.actions.values()):
        yield "Say each step as you begin it. From the picture alone, steps are often cut and named wrongly."
    shares = sorted((seen.get(step.id, 0.0), step.title) for step in steps if (seen := review.reports(step.id)))
    if weak := [title for share, title in shares[:MOST_NAMED] if share < WEAK]:
        yield f"These are recognised least well, so show them again, slowly and near the camera: {listed(weak)}."
    if rare := [
        s.title for s, rule in zip(steps, review.plan.rules.values(), strict=True) if rule.tally.takes < 2 < len(takes)
    ]:
        yield f"Only one take has these, so do them again if they belong: {listed(rare)}."
    if (measured := review.fit.confusions.get("proposer")) and measured.nothing is None:
        yield "Leave a few idle seconds before the first step, so that it learns what nothing looks like."
    if len(takes) < 10 and len(steps) > 1:
        yield "If any steps may come in another order, show that order. What every take agrees on becomes a rule."


def _layout(review: ReviewData) -> dict[str, object]:
    """The boxes and links of the order diagram.

    A step stands one row below the last that it waits for. Links that go back up close a repeated group.
    """
    order, labels = review.plan.order, list(review.plan.rules)
    pairs = np.argwhere(order.among(labels)).tolist()
    links = sorted({(labels.index(order.repetitions[a][0]), labels.index(order.repetitions[b][0])) for a, b in pairs})
    depths: list[int] = []
    for i in range(len(labels)):
        depths.append(max((depths[a] + 1 for a, b in links if b == i and a < i), default=0))
    widest = max(depths.count(depth) for depth in depths)
    boxes = []
    for i, (step, depth) in enumerate(zip(review.steps, depths, strict=True)):
        column = depths[:i].count(depth) + (widest - depths.count(depth)) / 2
        text = step.title
        if step.count > 1:
            text += f" \N{MULTIPLICATION SIGN}{step.count}"
            if step.recurring:
                text += " or more"
        x, y = 2 * GAP_X + column * (BOX_W + GAP_X), 2 + depth * (BOX_H + GAP_Y)
        boxes.append({"x": x, "y": y, "lines": textwrap.wrap(text, 28, max_lines=2, placeholder="…"), "step": step})
    return {
        "boxes": boxes,
        "links": [(boxes[a], boxes[b], a > b) for a, b in links if a != b],
        "w": BOX_W,
        "h": BOX_H,
        "width": widest * (BOX_W + GAP_X) + 3 * GAP_X,
        "height": (max(depths) + 1) * (BOX_H + GAP_Y) - GAP_Y + 4,
    }
