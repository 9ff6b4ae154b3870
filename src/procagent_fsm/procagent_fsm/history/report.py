"""The final report of a run: each repetition and attempt, what was missed, and what came out of order."""

import math

from procagent_fsm.model.events import Basis, Outcome, Record
from procagent_fsm.model.rules import missed, required, short_of_count
from procagent_fsm.model.values import written

from .due_steps import awaits_acknowledgement, is_late
from .mistakes import Mistakes
from .step_history import Entry, StepHistory, by_repetition


def final_report(history: StepHistory, mistakes: Mistakes) -> Outcome:
    """The outcome, were the run to end now. A step in hand is not done."""
    procedure, progress = history.procedure, history.progress
    records = _records(history)
    needed = required(procedure, history.done)
    for step in short_of_count(procedure, history.done):
        for i in range(needed[step] - progress.counts[step]):
            records.append(Record(procedure.ids[step], Basis.SKIPPED if i < progress.skipped[step] else Basis.MISSING))
    entries = by_repetition(history.entries)
    faulty = [fault[0] for fault in sorted(history.hypothesis.faults) if not entries[fault].stands]
    faulty += [alarm.step for alarm in mistakes.confirmed if alarm.step is not None]
    faulty += [step for step, count in enumerate(history.begun) if count and awaits_acknowledgement(history, step)]
    short = missed(procedure, history.done)
    return Outcome(tuple(records), procedure.ids_of(short), procedure.ids_of(dict.fromkeys(faulty)))


def value_of(history: StepHistory, entry: Entry) -> str:
    """The value that a repetition was given, with its unit; empty if it has none."""
    step = history.procedure.steps[entry.step]
    value = dict(entry.writes).get(step.id)
    if value is None or step.evidence is None or history.procedure.guide:
        return ""
    return written(value, step.evidence.value)


def _records(history: StepHistory) -> list[Record]:
    """The entries in their order, with each attempt ahead of the first that was done after it."""
    ids, records = history.procedure.ids, []
    waiting = [attempt for attempt in history.attempts if attempt.basis is not Basis.DECLINED]
    for entry in (*history.entries, None):
        moment = (entry.done_s, entry.clock_s or 0.0) if entry and entry.done_s is not None else (math.inf, 0.0)
        for attempt in [one for one in waiting if (one.done_s, one.clock_s) <= moment]:
            waiting.remove(attempt)
            records.append(Record(ids[attempt.step], attempt.basis, attempt.began_s, attempt.done_s, attempt.value))
        if entry is not None:
            records.append(_record(history, entry))
    return records


def _record(history: StepHistory, entry: Entry) -> Record:
    step_id = history.procedure.ids[entry.step]
    if entry.basis is Basis.SKIPPED:
        return Record(step_id, entry.basis)
    if entry.done_s is None:
        return Record(step_id, Basis.UNFINISHED, entry.began_s)
    basis = Basis.LATE if is_late(history, entry) else entry.basis
    return Record(step_id, basis, entry.began_s, entry.done_s, value_of(history, entry))
