"""Sums the JSON lines of `python -m tools.learning` by procedure and number of runs, and plots them."""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

import matplotlib.pyplot as plt

TITLES = {"handwash": "Hand washing", "knots": "Knot tying"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("out", type=Path, help="a picture")
    args = parser.parse_args()
    totals: dict[str, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for line in map(json.loads, args.lines.read_text().splitlines()):
        totals[line.pop("procedure")][line.pop("runs")].update(line)
    figure, (found, words) = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    for procedure, by_runs in totals.items():
        runs, rows = zip(*sorted(by_runs.items()), strict=True)
        found.plot(runs, [100 * row["found"] / row["done"] for row in rows], "o-", label=TITLES[procedure])
        words.plot(runs, [row["words"] / row["takes"] for row in rows], "o-")
        for count, row in zip(runs, rows, strict=True):
            print(procedure, count, dict(row))
    found.set(title="Steps found by sight (%)", xlabel="Runs kept", ylim=(0, 100))
    words.set(title="Times a take that the person must speak", xlabel="Runs kept", ylim=(0, None))
    found.legend()
    figure.suptitle("Real, unseen takes. The person is simulated", fontsize=10)
    figure.savefig(args.out, dpi=90)


if __name__ == "__main__":
    main()
