"""Decides which actions are steps, and how often each is done. No rule here or in `ordering` knows any task."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

from procagent.datasets.step_files import Span
from procagent_agent.wording.words import content_stems
from procagent_fsm.model.procedure import MAX_COUNT
from procagent_runtime.errors import InputError

from .assembly import is_assembly

Takes = Sequence[Sequence[Span]]
RARE, MOSTLY = 0.2, 0.75  # shares of the takes
USUAL = 0.6  # of the takes that have a step at all
SOMETIMES_UNLABELLED = 0.9
BRIEF_S, PREPARING_S, BRIEF_SHARE = 3.0, 5.0, 1 / 3
ENOUGH_TAKES = 6  # fewer cannot tell a slip from another way of working
NEARLY_ALL = 0.85


@dataclass(frozen=True)
class Tally:
    """How often, for how long and in how many takes one step is done."""

    label: str
    count: int
    takes: int  # that show it
    optional: bool
    typical_s: float
    back_to_back: bool  # rows that follow one another are separate repetitions
    minor: bool = False
    recurring: bool = False  # it is done in rounds, and `count` is the least
    stages: tuple[str, ...] = ()  # its own label and those that are part of it, in order


@dataclass(frozen=True)
class Census:
    """The steps that the takes show, and what became of every other label."""

    steps: dict[str, Tally]
    left_out: dict[str, str]  # each with the reason
    owners: dict[str, str]  # from each label that was kept to its step

    def repetitions(self, spans: Sequence[Span]) -> list[Span]:
        """A take's spans as one span for each time that a step is done."""
        kept = [Span(s.start_s, s.end_s, self.owners[s.label]) for s in spans if s.label in self.owners]
        return _repetitions(kept, {label for label, step in self.steps.items() if step.back_to_back})


def count_steps(takes: Takes, recurring: frozenset[str] = frozenset()) -> Census:
    """Sorts the labels into steps, stages of steps and strays.

    `recurring` holds those that are done in rounds, of which any number is normal.
    """
    shown = Counter(label for spans in takes for label in dict.fromkeys(span.label for span in spans))
    left_out = {
        label: f"only {n} of {len(takes)} takes {'shows' if n == 1 else 'show'} it"
        for label, n in shown.items()
        if (n < RARE * len(takes) or (n == 1 and len(takes) >= 4)) and n < max(shown.values())
    }
    owners = {label: label for label in shown if label not in left_out}
    kept = [[span for span in spans if span.label in owners] for spans in takes]
    tallies, stages = _tallies(kept), {label: [label] for label in owners}
    run_counts, joins_parts = [Counter(_runs(spans)) for spans in kept], is_assembly(tallies)
    for label, tally in tallies.items():
        if label in recurring:
            continue
        counts = Counter(runs[label] for runs in run_counts if label in runs)
        steady = counts[tally.count] > USUAL * tally.takes + 1 or len(counts) == 1 or tally.back_to_back
        repeats = tally.count > 1 or not steady
        may_be_stage = repeats and tally.takes < SOMETIMES_UNLABELLED * len(takes) and not joins_parts
        host = _host(label, kept, tallies) if may_be_stage else None
        if host and host[0] not in recurring and owners.get(host[0]) == host[0] and stages[label] == [label]:
            owners[label] = host[0]
            stages[host[0]].insert(0 if host[1] else len(stages[host[0]]), label)
        elif tally.optional and not steady:
            left_out[label] = "people do it or not, and any number of times"
            del owners[label]
    merged = [[replace(span, label=owners[span.label]) for span in spans if span.label in owners] for spans in kept]
    steps = _tallies(merged, staged={label for label in stages if len(stages[label]) > 1})
    minor = set() if is_assembly(steps) else _minor(steps, merged)
    steps = {label: replace(step, minor=label in minor, stages=tuple(stages[label])) for label, step in steps.items()}
    if recurring:
        steps = {label: _with_leeway(step, label in recurring, merged) for label, step in steps.items()}
    return Census(steps, left_out, owners)


def _with_leeway(step: Tally, recurring: bool, takes: Takes) -> Tally:
    """The step, required only as often as nearly everyone does it. This is for work that people do as they see fit."""
    step = replace(step, optional=step.takes < NEARLY_ALL * len(takes))
    if not recurring:
        return step
    counts = [n for spans in takes if (n := _runs(spans).count(step.label))]
    return replace(step, recurring=True, back_to_back=False, count=_usual(counts, NEARLY_ALL))


def _minor(steps: Mapping[str, Tally], takes: Takes) -> set[str]:
    """The steps that are over in a moment, or only get ready for a much longer step on the same thing."""
    brief_s = min(BRIEF_S, BRIEF_SHARE * max((step.typical_s for step in steps.values()), default=0.0))
    following: dict[str, Counter[str]] = defaultdict(Counter)
    for spans in takes:
        for label, later in pairwise(_runs(spans)):
            following[label][later] += 1
    return {
        label
        for label, step in steps.items()
        if step.typical_s < brief_s or any(_prepares(step, steps[one]) for one, _ in following[label].most_common(1))
    }


def _prepares(step: Tally, later: Tally) -> bool:
    is_shorter = step.typical_s < min(PREPARING_S, BRIEF_SHARE * later.typical_s)
    return is_shorter and bool(set(content_stems(later.label)) & set(content_stems(step.label)))


def _tallies(takes: Takes, staged: frozenset[str] | set[str] = frozenset()) -> dict[str, Tally]:
    tallies = {}
    all_rows, all_runs = _by_label(takes), _by_label([_repetitions(spans, set()) for spans in takes])
    for label, having in all_rows.items():
        rows, runs = [len(spans) for spans in having], [len(spans) for spans in all_runs[label]]
        # A row that follows its like is a pause within one repetition, unless most takes agree on the number of rows.
        usual_rows, agreeing = Counter(rows).most_common(1)[0]
        steady = agreeing > USUAL * len(having) or (max(runs) == 1 and min(rows) > 2)
        back_to_back = label not in staged and usual_rows > _usual(runs) and steady
        counts = rows if back_to_back else runs
        if _usual(counts) > MAX_COUNT:
            raise InputError(f"'{label}' is done {_usual(counts)} times; a step's count is at most {MAX_COUNT}")
        count, missing = _usual(counts), len(takes) - len(having)
        repetitions = [span for spans in (having if back_to_back else all_runs[label]) for span in spans]
        tallies[label] = Tally(
            label,
            count,
            takes=len(having),
            optional=missing > max(1, (1 - MOSTLY) * len(takes)) or missing >= len(having),
            typical_s=median(repetition.end_s - repetition.start_s for repetition in repetitions),
            back_to_back=back_to_back,
        )
    return tallies


def _by_label(takes: Takes) -> dict[str, list[list[Span]]]:
    """Each label's spans in each take that has any."""
    found: dict[str, dict[int, list[Span]]] = defaultdict(dict)
    for number, spans in enumerate(takes):
        for span in spans:
            found[span.label].setdefault(number, []).append(span)
    return {label: list(by_take.values()) for label, by_take in found.items()}


def _host(label: str, takes: Takes, tallies: Mapping[str, Tally]) -> tuple[str, bool] | None:
    """The longer, surer, repeated step that this one is a stage of, and whether it comes first."""
    own, runs = tallies[label], [_runs(spans) for spans in takes]
    total = sum(run.count(label) for run in runs)
    beside = Counter(
        (b, True) if a == label else (a, False) for run in runs for a, b in pairwise(run) if label in (a, b)
    )
    hosts = [
        (other, leads)
        for (other, leads), times in beside.items()
        if times >= USUAL * total
        and tallies[other].takes > own.takes
        and tallies[other].typical_s > own.typical_s
        and set(content_stems(label)) & set(content_stems(other))
    ]
    return max(hosts, key=lambda host: tallies[host[0]].typical_s, default=None)


def _usual(counts: Sequence[int], share: float = USUAL) -> int:
    """The most that is usually reached. Labels are missed more often than they are made up."""
    return max(count for count in counts if sum(other >= count for other in counts) >= share * len(counts))


def _runs(spans: Sequence[Span]) -> list[str]:
    return [label for label, _ in groupby(span.label for span in spans)]


def _repetitions(spans: Sequence[Span], back_to_back: set[str]) -> list[Span]:
    repetitions: list[Span] = []
    for span in spans:
        if repetitions and repetitions[-1].label == span.label and span.label not in back_to_back:
            last = repetitions.pop()
            span = Span(last.start_s, max(last.end_s, span.end_s), span.label)
        repetitions.append(span)
    return repetitions
