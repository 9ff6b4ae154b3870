"""The gate: which steps may be worked on at this moment, so that a tool is enabled only at its step."""

from procagent_fsm.evidence.visit import Visit
from procagent_fsm.history.due_steps import awaits_acknowledgement
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Gate, Kind
from procagent_fsm.model.hypothesis import is_due


def gate_of(run_state: RunState, visit: Visit | None) -> Gate:
    """It is empty during a pause and while the state is in question, and never has a step that rests on one owed."""
    history, procedure, question = run_state.history, run_state.history.procedure, run_state.questions.open
    if run_state.is_paused() or history.in_doubt or (question and question.kind in (Kind.ALARM, Kind.REVIEW)):
        return Gate()
    finished = history.hypothesis if history.in_hand is None else history.hypothesis.without_last(procedure)
    checked = [visit.repetition[0]] if visit and not visit.complete else []
    candidates = range(len(procedure.steps)) if history.in_hand is None else [history.in_hand]
    watched = [i for i in candidates if procedure.steps[i].is_watched]
    steps = [i for i in (*checked, *watched) if is_due(procedure, finished, i)]
    details = [procedure.steps[i] for i in steps if not awaits_acknowledgement(history, i)]
    return Gate(
        tuple(step.id for step in details),
        tuple(dict.fromkeys(tool for step in details for tool in step.briefing.tools)),
        tuple(step.evidence.signal.topic for step in details if step.evidence and step.evidence.signal),
    )
