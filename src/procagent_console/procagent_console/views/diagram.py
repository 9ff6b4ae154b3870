"""Lays out the drawing of a task's graph."""

from collections import defaultdict
from dataclasses import dataclass

from procagent_fsm.model import rules
from procagent_fsm.model.procedure import Procedure

COLUMN, ROW = 4.4, 1.5
WIDTH, HEIGHT = 12.0, 13.0  # what the shipped RViz view takes in


@dataclass(frozen=True)
class Diagram:
    """Where each step and each link goes in the drawing."""

    places: tuple[tuple[float, float], ...]  # of each step that is no removal, around the origin
    links: tuple[tuple[int, int], ...]  # from a step to one that waits for it; none that the others imply
    scale: float


def lay_out(procedure: Procedure) -> Diagram:
    """Puts each step in the row below the steps that it waits for, so that steps in free order stand side by side."""
    start = rules.Progress.start(procedure).counts
    earlier: dict[int, set[int]] = {}
    depths: dict[int, int] = {}
    links: list[tuple[int, int]] = []
    shown = [i for i, step in enumerate(procedure.steps) if not step.is_removal]
    for step in dict.fromkeys((*rules.plan(procedure, start), *shown)):
        direct = set(procedure.steps[step].guard.helpers(start)) & earlier.keys()
        implied = {before for other in direct for before in earlier[other]}
        earlier[step], depths[step] = direct | implied, max((depths[other] + 1 for other in direct), default=0)
        links += [(shown.index(other), shown.index(step)) for other in sorted(direct - implied)]
    rows: dict[int, list[int]] = defaultdict(list)
    for step in sorted(depths):
        rows[depths[step]].append(step)
    scale = min(1.0, HEIGHT / (ROW * len(rows)), WIDTH / (COLUMN * max(map(len, rows.values()))))
    places = {
        step: ((i - (len(row) - 1) / 2) * COLUMN * scale, ((len(rows) - 1) / 2 - depth) * ROW * scale)
        for depth, row in rows.items()
        for i, step in enumerate(row)
    }
    return Diagram(tuple(places[step] for step in sorted(places)), tuple(links), scale)
