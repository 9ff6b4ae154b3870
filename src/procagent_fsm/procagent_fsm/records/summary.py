"""What many runs have in common, task by task: how often they go right, which steps are slow, and what goes wrong."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from .run_record import CANCELLED, COMPLETED, INCOMPLETE, INTERRUPTED, Entry, RunRecord, RunRow
from .step_times import timed_steps
from .store import Records, RunFilter
from .wording import entry_words, step_titles

# A run that failed or was interrupted says nothing of the person's work.
JUDGED = (COMPLETED, INCOMPLETE, CANCELLED)
TOPICS = {
    "mistake": "mistakes",
    "value_rejected": "mistakes",
    "deadline_passed": "mistakes",
    "taken_back": "rework",
    "retry": "rework",
    "restarted": "rework",
    "question": "questions",
}


@dataclass(frozen=True)
class StepTimes:
    """How long one repetition of a step takes. Half of them lie between the quartiles."""

    step: str
    title: str
    timed: int
    median_s: float
    lower_quartile_s: float
    upper_quartile_s: float
    longest_s: float


@dataclass(frozen=True)
class Common:
    """A mistake, a piece of rework or a question, and how often it came up."""

    text: str
    step: str  # for a question, the step in hand at which it was asked most
    count: int
    runs: int


@dataclass(frozen=True)
class Day:
    """How many of the runs that began on one local date were right first time."""

    date: str
    judged: int
    right_first_time: int


@dataclass(frozen=True)
class TaskSummary:
    """The summary of one task's runs, over all its versions."""

    task: str
    task_name: str
    runs: int
    played: int  # how many of them had a recording in place of the camera
    outcomes: dict[str, int]
    judged: int
    right_first_time: int
    share_right_first_time: float | None
    steps: tuple[StepTimes, ...]  # slowest first
    mistakes: tuple[Common, ...]
    rework: tuple[Common, ...]
    questions: tuple[Common, ...]
    days: tuple[Day, ...]  # oldest first


def summarize(records: Records, wanted: RunFilter, most: int = 5) -> list[TaskSummary]:
    """One summary for each task, the busiest first, with the `most` commonest of each kind of thing."""
    tallies: dict[str, _Tally] = {}
    for record in records.matching(wanted, TOPICS):
        if record.row.task not in tallies:
            tallies[record.row.task] = _Tally(record.row.task, record.row.task_name)
        tallies[record.row.task].add(record)
    return sorted((tally.summary(most) for tally in tallies.values()), key=lambda one: (-one.runs, one.task))


class _Tally:
    """The counts for one task. The newest run comes first, so its names and titles are those shown."""

    def __init__(self, task: str, name: str) -> None:
        self._task, self._name = task, name
        self._outcomes: Counter[str] = Counter()
        self._played = 0
        self._days: dict[date, list[bool]] = defaultdict(list)  # whether each judged run was right first time
        self._titles: dict[str, str] = {}
        self._durations: dict[str, list[float]] = defaultdict(list)
        self._texts: dict[tuple[str, ...], str] = {}
        self._steps: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._runs: Counter[tuple[str, ...]] = Counter()

    def add(self, record: RunRecord) -> None:
        row = record.row
        self._outcomes[row.outcome] += 1
        if is_judged(row):
            self._days[date.fromtimestamp(row.started_at)].append(row.right_first_time)
        if row.played:
            self._played += 1
        for step in timed_steps(record):
            if step.duration_s is not None:
                self._titles.setdefault(step.step, step.title)
                self._durations[step.step].append(step.duration_s)
        keys = [_likeness(entry) for entry in record.entries]
        self._runs.update(set(keys))
        for key, entry in zip(keys, record.entries, strict=True):
            self._steps[key][entry.step] += 1
            if key not in self._texts:
                self._texts[key] = _text(entry, record)

    def summary(self, most: int) -> TaskSummary:
        days = tuple(Day(day.isoformat(), len(each), sum(each)) for day, each in sorted(self._days.items()))
        judged, right = sum(day.judged for day in days), sum(day.right_first_time for day in days)
        return TaskSummary(
            task=self._task,
            task_name=self._name,
            runs=self._outcomes.total(),
            played=self._played,
            outcomes=dict(self._outcomes.most_common()),
            judged=judged,
            right_first_time=right,
            share_right_first_time=round(right / judged, 4) if judged else None,
            steps=tuple(sorted(map(self._times, self._durations), key=lambda one: -one.median_s)),
            mistakes=self._commonest("mistakes", most),
            rework=self._commonest("rework", most),
            questions=self._commonest("questions", most),
            days=days,
        )

    def _times(self, step: str) -> StepTimes:
        durations = self._durations[step]
        figures = np.percentile(durations, [50, 25, 75, 100]).round(1).tolist()
        return StepTimes(step, self._titles[step], len(durations), *figures)

    def _commonest(self, topic: str, most: int) -> tuple[Common, ...]:
        found = [
            Common(self._texts[key], steps.most_common(1)[0][0], steps.total(), self._runs[key])
            for key, steps in self._steps.items()
            if TOPICS[key[0]] == topic
        ]
        return tuple(sorted(found, key=lambda one: (-one.count, one.text))[:most])


def _likeness(entry: Entry) -> tuple[str, ...]:
    """What two entries share if they count as the same thing."""
    if entry.kind == "question":
        return entry.kind, *re.findall(r"\w+", re.sub("['\u2019]", "", entry.details.get("text", "").casefold()))
    return entry.kind, entry.step, *sorted(set(entry.details.get("missing") or ()))


def _text(entry: Entry, record: RunRecord) -> str:
    if entry.kind == "question":
        return str(entry.details.get("text", ""))
    # Without the value, which differs from one time to the next.
    general = replace(entry, details={"missing": entry.details.get("missing")})
    return " ".join(entry_words(general, step_titles(record)).split())


def is_judged(row: RunRow) -> bool:
    """Whether it counts towards right first time. Cutting off a run that has gone wrong does not hide it."""
    return row.outcome in JUDGED or (row.outcome == INTERRUPTED and not row.right_first_time)
