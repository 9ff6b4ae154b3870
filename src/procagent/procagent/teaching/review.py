"""The page on which a draft is reviewed. It needs nothing but itself."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2
import numpy as np

from procagent.training.sight import describe
from procagent_fsm.formats.fit import Fit
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.io.images import data_url, encode_jpeg, fit_within
from procagent_runtime.io.text import listed

from .findings import Doubt, Findings, at
from .integration import Plan
from .models import TeachingModels

Pictures = Mapping[str, list[tuple[str, str]]]  # by label: where each is from, and its JPEG in base 64
MOST_PICTURES, PICTURE_PX = 3, 280
CONFUSED, WEAK = 0.1, 0.7
ENOUGH_TAKES = 3
MOST_NAMED = 3
BOX_W, BOX_H, GAP_X, GAP_Y = 190, 44, 18, 30


@dataclass(frozen=True)
class ReviewData:
    procedure: Procedure
    plan: Plan
    findings: Findings
    doubts: Sequence[Doubt]
    pictures: Pictures
    fit: Fit
    accuracy: float | None
    agreement: tuple[int, int] | None

    def reports(self, step_id: str) -> dict[str, float]:
        """What the proposer says during a step, in takes that it has not learnt from."""
        measured = self.fit.confusions.get("proposer")
        return measured.steps[step_id].body if measured and step_id in measured.steps else {}


def gather_pictures(findings: Findings, plan: Plan, models: TeachingModels) -> Pictures:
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


def page(taught: ReviewData) -> str:
    template = (resources.files("procagent.teaching") / "review.html").read_text("utf-8")
    procedure, steps = taught.procedure, []
    for step, (label, rule) in zip(procedure.steps, taught.plan.rules.items(), strict=True):
        action, reports = taught.findings.actions[label], taught.reports(step.id)
        steps.append(
            {
                "step": step,
                "rule": rule,
                "after": [procedure.step(other).title for other in rule.after],
                "pictures": taught.pictures.get(label, ()),
                "quotes": sorted([*action.announcements, *action.advice], key=lambda quote: (quote.take, quote.t_s)),
                "sight": describe(taught.fit.sight[step.id]) if step.id in taught.fit.sight else "",
                "right": reports.get(step.id, 0.0) if reports else None,
                "confused": [
                    (procedure.step(s).title, x) for s, x in reports.items() if s != step.id and x >= CONFUSED
                ],
                "doubts": [doubt.text for doubt in taught.doubts if doubt.label == label],
            }
        )
    layout: jinja2.Template = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return layout.render(
        taught=taught,
        steps=steps,
        graph=_layout(taught),
        advice=list(_what_to_record(taught)),
        doubts=[doubt.text for doubt in taught.doubts if doubt.label not in taught.plan.rules],
    )


def _what_to_record(taught: ReviewData) -> Iterator[str]:
    takes, steps = list(taught.findings.spans), taught.procedure.steps
    filmed = sum(take.source is not None for take in takes)
    if filmed < ENOUGH_TAKES:
        yield f"Film {ENOUGH_TAKES - filmed} more, with the camera where it will stay."
    if any(action.looks_like for action in taught.findings.actions.values()):
        yield "Say each step as you begin it. From the picture alone, steps are often cut and named wrongly."
    shares = sorted((seen.get(step.id, 0.0), step.title) for step in steps if (seen := taught.reports(step.id)))
    if weak := [title for share, title in shares[:MOST_NAMED] if share < WEAK]:
        yield f"These are recognised least well, so show them again, slowly and near the camera: {listed(weak)}."
    if rare := [
        s.title for s, rule in zip(steps, taught.plan.rules.values(), strict=True) if rule.tally.takes < 2 < len(takes)
    ]:
        yield f"Only one take has these, so do them again if they belong: {listed(rare)}."
    if (measured := taught.fit.confusions.get("proposer")) and measured.nothing is None:
        yield "Leave a few idle seconds before the first step, so that it learns what nothing looks like."
    if len(takes) < 10 and len(steps) > 1:
        yield "If any steps may come in another order, show that order. What every take agrees on becomes a rule."


def _layout(taught: ReviewData) -> dict[str, object]:
    """A step stands one row below the last that it waits for. Links that go back up close a repeated group."""
    order, labels = taught.plan.order, list(taught.plan.rules)
    pairs = np.argwhere(order.among(labels)).tolist()
    links = sorted({(labels.index(order.repetitions[a][0]), labels.index(order.repetitions[b][0])) for a, b in pairs})
    depths: list[int] = []
    for i in range(len(labels)):
        depths.append(max((depths[a] + 1 for a, b in links if b == i and a < i), default=0))
    widest = max(depths.count(depth) for depth in depths)
    boxes = []
    for i, (step, depth) in enumerate(zip(taught.procedure.steps, depths, strict=True)):
        column = depths[:i].count(depth) + (widest - depths.count(depth)) / 2
        text = step.title + f" \N{MULTIPLICATION SIGN}{step.count}" * (step.count > 1)
        text += " or more" if step.recurring and step.count > 1 else ""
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
