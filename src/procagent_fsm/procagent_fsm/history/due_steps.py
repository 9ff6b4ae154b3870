"""Which steps with evidence of their own are due, and since when timers and deadlines have run.

All of it follows from the step history, so undo and the journal need do nothing more about it.
"""

from procagent_fsm.model.events import Basis
from procagent_fsm.model.guards import holds
from procagent_fsm.model.hypothesis import hypothesis_of, is_due
from procagent_fsm.model.rules import allowed, in_turn, required

from .step_history import Entry, StepHistory


def due_steps(history: StepHistory) -> list[int]:
    """The steps with evidence of their own that may be checked now, in the file's order; any passed over come last."""
    procedure, progress, steps = history.procedure, history.progress, history.procedure.steps
    if not procedure.has_evidence:
        return []
    # A guard counts steps begun, but nothing is checked or timed until what it waits for is done.
    done = tuple(count - (i == history.in_hand) for i, count in enumerate(progress.position))
    ready = [i for i in allowed(procedure, progress) if steps[i].evidence and holds(steps[i].guard, done)]
    if any(progress.skipped):
        finished = history.hypothesis.changed_to(procedure, tuple(entry.step for entry in history.finished))
        strict = [i for i in ready if steps[i].needs_proof]
        ready = [i for i in ready if i not in strict or is_due(procedure, finished, i)]
    # Where every way of a choice has been declined, its first is offered again.
    needed, wanted = required(procedure, progress.counts), [i for i in ready if not is_declined(history, i)]
    again = [i for i in ready if needed[i] and not set(steps[i].alternatives) & set(wanted)]
    if any(not steps[i].is_background_timer for i in wanted):
        again = []
    last = history.entries[-1].step if history.entries else None
    due = in_turn(procedure, tuple(sorted({*wanted, *again})), last)
    return sorted(due, key=lambda step: is_passed_over(history, step))


def is_passed_over(history: StepHistory, step: int) -> bool:
    """Whether an optional step was left out without a word, and they have gone on to a later one."""
    own = history.procedure.steps[step]
    return own.optional and not own.recurring and bool(history.entries) and history.entries[-1].step > step


def is_declined(history: StepHistory, step: int) -> bool:
    """Whether the person did not want a step, and has taken nothing back since that would offer it anew."""
    kinds = [
        attempt.basis
        for attempt in history.attempts
        if attempt.step == step or attempt.step in history.procedure.steps[step].alternatives
        if attempt.basis is Basis.TAKEN_BACK or (attempt.basis, attempt.step) == (Basis.DECLINED, step)
    ]
    return kinds[-1:] == [Basis.DECLINED]


def awaits_acknowledgement(history: StepHistory, step: int) -> bool:
    return history.procedure.steps[step].briefing.acknowledge and not history.has_attempt(step, Basis.ACKNOWLEDGED)


def timer_start_s(history: StepHistory, step: int) -> float:
    """When a timer that is due became so, on the steady clock."""
    procedure, start_s = history.procedure, history.started_s
    so_far = hypothesis_of(procedure, ())
    was_due = is_due(procedure, so_far, step)
    for entry in history.finished:
        if not was_due or entry.step == step:
            start_s = max(start_s, entry.clock_s or 0.0)
        so_far = so_far.then(procedure, entry.step)
        was_due = is_due(procedure, so_far, step)
    retries = {i: other.retry for i, other in enumerate(procedure.steps) if other.retry}
    loops = [i for i, retry in retries.items() if step in (*retry.steps, *retry.way_out)]
    return max([start_s, *(attempt.clock_s for attempt in history.attempts if attempt.step in (step, *loops))])


def deadline_start_s(history: StepHistory, step: int) -> float | None:
    """When the step that a deadline counts from was done, on the steady clock; None if it is not."""
    deadline = history.procedure.steps[step].deadline
    if deadline is None or history.done[deadline.after] < history.procedure.steps[deadline.after].count:
        return None
    return max(entry.clock_s or 0.0 for entry in history.finished if entry.step == deadline.after)


def is_late(history: StepHistory, entry: Entry) -> bool:
    """Whether a repetition was done after its step's deadline."""
    deadline = history.procedure.steps[entry.step].deadline
    if deadline is None or entry.clock_s is None or (start_s := deadline_start_s(history, entry.step)) is None:
        return False
    return entry.clock_s > start_s + deadline.within_s
