"""The final report of a run: each repetition and its basis, what was missed, and what came out of order."""

from procagent_fsm.model.events import Basis, Outcome, Record
from procagent_fsm.model.rules import short_of_count

from .mistakes import Mistakes
from .step_history import StepHistory


def final_report(history: StepHistory, mistakes: Mistakes) -> Outcome:
    procedure, progress = history.procedure, history.progress
    records = []
    for entry in history.entries:
        if entry.basis is Basis.SKIPPED:
            records.append(Record(procedure.ids[entry.step], entry.basis))
        else:
            records.append(Record(procedure.ids[entry.step], entry.basis, entry.began_s, entry.done_s))
    missed = short_of_count(procedure, history.begun)
    for step in missed:
        for i in range(procedure.steps[step].count - progress.counts[step]):
            records.append(Record(procedure.ids[step], Basis.SKIPPED if i < progress.skipped[step] else Basis.MISSING))
    faulty = [step for step, _ in sorted(history.hypothesis.faults)]
    confirmed = [alarm.step for alarm in mistakes.confirmed if alarm.step is not None]
    return Outcome(tuple(records), procedure.ids_of(missed), procedure.ids_of(dict.fromkeys(faulty + confirmed)))
