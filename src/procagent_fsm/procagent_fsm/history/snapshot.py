"""Builds `State`, the picture of a run that every event carries and that task/state publishes."""

import operator
from functools import lru_cache

from procagent_fsm.model.events import Asking, Basis, Checking, Mistake, State, StepState
from procagent_fsm.model.evidence_spec import Patch
from procagent_fsm.model.rules import advance, allowed, required

from .due_steps import is_declined
from .mistakes import Mistakes
from .questions import Question
from .step_history import StepHistory

# From one state to the next, nearly every step is as it was, so states share these.
_step_state = lru_cache(maxsize=1 << 12)(StepState)


def snapshot(
    history: StepHistory,
    mistakes: Mistakes,
    question: Question | None,
    phase: str,
    paused: bool,
    checking: Checking | None,
    values: Patch,
) -> State:
    procedure, progress, in_hand, begun = history.procedure, history.progress, history.in_hand, list(history.begun)
    id_of, ids_of = procedure.id_of, procedure.ids_of
    left_out = list(map(operator.sub, progress.counts, begun))
    if in_hand is None and checking and not checking.complete:
        # To the person, a step that is being checked is under way.
        in_hand = procedure.ids.index(checking.step)
        progress = advance(procedure, progress, in_hand)
        begun[in_hand] += 1
    done = list(begun)
    if in_hand is not None:
        done[in_hand] -= 1
    needed = required(procedure, progress.counts)
    columns = (procedure.ids, needed, begun, done, progress.skipped, left_out)
    begun_path = history.hypothesis.path
    if any(left_out):
        begun_path = tuple(entry.step for entry in history.entries if entry.basis is not Basis.SKIPPED)
    asking = None
    if question:
        asking = Asking(question.kind, id_of(question.step), question.number, ids_of(question.missing))
    return State(
        t_s=history.now_s,
        revision=history.revision,
        phase=phase,
        in_hand=id_of(in_hand),
        steps=tuple(map(_step_state, *columns)),
        allowed=ids_of(step for step in allowed(procedure, progress) if needed[step] or not is_declined(history, step)),
        question_id=question.id if question else 0,
        paused=paused,
        checking=checking,
        values=values,
        begun=ids_of(begun_path),
        question=asking,
        mistakes=tuple(
            Mistake(alarm.id, id_of(alarm.step), ids_of(alarm.missing), mistakes.is_put_right(alarm))
            for alarm in mistakes.confirmed
        ),
    )
