"""Builds the review of a task that was drafted from a document: each step beside the words that it came from."""

from collections.abc import Sequence
from itertools import groupby

from procagent.teaching.pages import render
from procagent.training.sight import describe
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.review import Passage, Review, StepSource
from procagent_runtime.io.images import data_url
from procagent_runtime.manuals.blocks import Block

from .outline import Outline, missed_steps
from .steps import DraftStep


def page(
    name: str,
    version: int,
    outline: Outline,
    steps: Sequence[DraftStep],
    changes: Sequence[str],
    disagreements: Sequence[str],
    fit: Fit,
) -> str:
    return render(
        "document_review.html",
        name=name,
        version=version,
        steps=steps,
        missed=missed_steps(outline),
        changes=changes,
        disagreements=disagreements,
        unplaced=[(title, [block for _, block in run]) for title, run in groupby(outline.unplaced, lambda one: one[0])],
        left_out=[block for _, block in outline.left_out],
        sight={step: describe(sight) for step, sight in fit.sight.items()},
        data_url=data_url,
    )


def data(outline: Outline, steps: Sequence[DraftStep], changes: list[str], disagreements: Sequence[str]) -> Review:
    """What the page shows, for review.json."""
    sources = {}
    for step in steps:
        blocks = [step.instruction.lead, *step.instruction.details, *step.instruction.warnings]
        sources[step.id] = StepSource(passages=_passages(blocks), doubts=step.doubts)
    missed = [f"Numbered, but not taken for a step: {block.text} ({block.place})" for block in missed_steps(outline)]
    unplaced = _passages([block for _, block in outline.unplaced])
    return Review(steps=sources, doubts=[*missed, *disagreements], changes=changes, unplaced=unplaced)


def _passages(blocks: Sequence[Block]) -> list[Passage]:
    return [Passage(text=block.text, place=block.place) for block in blocks if block.kind != "picture"]
