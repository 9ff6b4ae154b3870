"""Converts between ROS messages and the task model's own types. The agent and the console use it too."""

import json
import math
from dataclasses import asdict

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import (
    Asking,
    Basis,
    Checking,
    Countdown,
    Event,
    Kind,
    Mistake,
    Purpose,
    Record,
    State,
    StepState,
    TimerReading,
)
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, VisualAnswer, Vote
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.variants import without_camera
from procagent_fsm.text.removals import step_removed_by
from procagent_msgs import msg
from procagent_msgs.srv import Observe, Read, Verify
from procagent_runtime.ros.stamps import to_seconds, to_stamp

KINDS = {getattr(msg.TaskEvent, kind.name): kind for kind in Kind}
BASES = {getattr(msg.StepRecord, basis.name): basis for basis in Basis}
PURPOSES = {getattr(msg.Countdown, purpose.name): purpose for purpose in Purpose}


def procedure_message(task: Task, run_id: str) -> msg.Procedure:
    procedure, watching = task.procedure, task.procedure.watching
    return msg.Procedure(
        run_id=run_id,
        id=procedure.id,
        name=procedure.name,
        steps=[
            msg.Step(
                id=step.id,
                title=step.title,
                looks_like=step.looks_like,
                phase=procedure.phases[step.phase].id,
                count=step.count,
                optional=step.optional,
                usual_s=task.usual_s(step),
            )
            for step in procedure.steps
        ],
        needs_proposer=procedure.needs_proposer,
        nothing_looks_like=watching.nothing_looks_like if procedure.has_camera else "",
        path=str(task.path),
        source=task.source,
        sha256=task.sha256,
        notes_paths=[str(path) for path in task.notes],
        weights_path=str(task.weights or ""),
        crop=[float(edge) for edge in watching.crop],
        window_s=float(watching.window_s),
        warning=task.warning,
    )


def to_procedure(message: msg.Procedure) -> Procedure:
    procedure = parse_procedure(message.source)
    return procedure if message.nothing_looks_like else without_camera(procedure)


def timers_message(countdowns: tuple[Countdown, ...], run_id: str) -> msg.Timers:
    rows = (vars(one) | {"purpose": getattr(msg.Countdown, one.purpose.name)} for one in countdowns)
    return msg.Timers(run_id=run_id, countdowns=[msg.Countdown(**row) for row in rows])


def to_countdowns(message: msg.Timers) -> tuple[Countdown, ...]:
    return tuple(Countdown(PURPOSES[c.purpose], c.step, c.duration_s, c.remaining_s) for c in message.countdowns)


def state_message(state: State, run_id: str, task_id: str, status: int) -> msg.TaskState:
    message = msg.TaskState(
        run_id=run_id,
        revision=state.revision,
        status=status,
        task_id=task_id,
        phase=state.phase,
        in_hand=state.in_hand,
        steps=[msg.StepProgress(**asdict(step)) for step in state.steps],
        allowed=list(state.allowed),
        question_id=state.question_id,
        paused=state.paused,
        checking=[_checking_message(state.checking)] if state.checking else [],
        values=json.dumps(dict(state.values)),
        begun=list(state.begun),
        question=[_question_message(state.question)] if state.question else [],
        mistakes=[msg.Mistake(**vars(one) | {"missing": list(one.missing)}) for one in state.mistakes],
    )
    message.header.stamp = to_stamp(state.t_s)
    return message


def event_message(event: Event, state: msg.TaskState) -> msg.TaskEvent:
    values = [record.value for record in event.report]  # StepRecord was released without a field for them
    return msg.TaskEvent(
        header=state.header,
        kind=getattr(msg.TaskEvent, event.kind.name),
        step=event.step,
        number=event.number,
        basis=getattr(msg.StepRecord, event.basis.name),
        report=[record_message(record) for record in event.report],
        missing=list(event.missing),
        question_id=event.question_id,
        text=json.dumps(values) if any(values) else event.text,
        state=state,
    )


def record_message(record: Record) -> msg.StepRecord:
    began, done = (to_stamp(t_s or 0.0) for t_s in (record.began_s, record.done_s))
    return msg.StepRecord(step=record.step, basis=getattr(msg.StepRecord, record.basis.name), began=began, done=done)


def verify_request(check: Check, procedure: Procedure, run_id: str) -> Verify.Request:
    return Verify.Request(
        run_id=run_id,
        revision=check.revision,
        step=procedure.ids[check.step],
        looks_like=procedure.steps[check.step].looks_like,
        window_start=to_stamp(check.window_start_s),
        window_end=to_stamp(check.window_end_s),
    )


def read_request(look: Look, run_id: str) -> Read.Request:
    form = {"choices": list(look.choices), "slots": list(look.slots)}
    return Read.Request(run_id=run_id, visit=look.visit, question=look.question, **form)


def observe_request(judge: Judge, procedure: Procedure, run_id: str) -> Observe.Request:
    request = Observe.Request(run_id=run_id, visit=judge.visit, step=procedure.ids[judge.step])
    request.observation, request.values = judge.observation, json.dumps(judge.values)
    return request


def to_visual_answer(response: Read.Response) -> VisualAnswer:
    return VisualAnswer(response.answer, response.track, to_seconds(response.stamp))


def to_commit(response: Observe.Response) -> Commit | None:
    try:
        updates = json.loads(response.updates)
    except ValueError:
        return None
    return Commit(updates, response.remark) if isinstance(updates, dict) else None


def to_observation(message: msg.Candidates, procedure: Procedure) -> Observation:
    """The observation in a message. Steps are matched by name, so another proposer may list any, in any order."""
    scores = [0.0] * len(procedure.labels) + [message.nothing_score]
    removals = []
    for label, score in zip(message.steps, message.scores, strict=False):
        label_index = procedure.label_index(label)
        if label_index is None and (removed := step_removed_by(procedure, label)) is not None:
            removals.append((removed, float(score)))
        scores[-1 if label_index is None else label_index] += score
    scores = [score if 0 <= score < math.inf else 0.0 for score in scores]
    total = sum(scores)
    shares = tuple(score / total for score in scores) if total else (*scores[:-1], 1.0)
    votes = [Vote(procedure.labelled(vote.step), vote.share, to_seconds(vote.window_start)) for vote in message.vote]
    return Observation(to_seconds(message.header.stamp), shares, votes[0] if votes else None, tuple(removals))


def to_state(message: msg.TaskState) -> State:
    return State(
        t_s=to_seconds(message.header.stamp),
        revision=message.revision,
        phase=message.phase,
        in_hand=message.in_hand,
        steps=tuple(StepState(s.id, s.required, s.begun, s.done, s.skipped, s.left_out) for s in message.steps),
        allowed=tuple(message.allowed),
        question_id=message.question_id,
        paused=message.paused,
        checking=_to_checking(message.checking[0]) if message.checking else None,
        values=tuple(json.loads(message.values or "{}").items()),
        begun=tuple(message.begun),
        question=next((Asking(KINDS[q.kind], q.step, q.number, tuple(q.missing)) for q in message.question), None),
        mistakes=tuple(Mistake(m.question_id, m.step, tuple(m.missing), m.put_right) for m in message.mistakes),
    )


def to_event(message: msg.TaskEvent) -> Event:
    values = json.loads(message.text) if message.report and message.text else [""] * len(message.report)
    return Event(
        kind=KINDS[message.kind],
        state=to_state(message.state),
        step=message.step,
        number=message.number,
        basis=BASES[message.basis],
        missing=tuple(message.missing),
        question_id=message.question_id,
        report=tuple(map(_to_record, message.report, values)),
        text="" if message.report else message.text,
    )


def _question_message(asking: Asking) -> msg.Question:
    kind = getattr(msg.TaskEvent, asking.kind.name)
    return msg.Question(kind=kind, step=asking.step, number=asking.number, missing=list(asking.missing))


def _checking_message(checking: Checking) -> msg.Checking:
    timers = [msg.TimerReading(**asdict(checking.timer))] if checking.timer else []
    return msg.Checking(**vars(checking) | {"timer": timers})


def _to_checking(message: msg.Checking) -> Checking:
    timer = next((TimerReading(t.elapsed_s, t.remaining_s, t.expired) for t in message.timer), None)
    return Checking(
        message.step, message.visit, message.complete, message.answer, message.streak, timer, message.problem
    )


def _to_record(message: msg.StepRecord, value: str) -> Record:
    basis = BASES[message.basis]
    if basis in (Basis.SKIPPED, Basis.MISSING):
        return Record(message.step, basis)
    done_s = None if basis is Basis.UNFINISHED else to_seconds(message.done)
    return Record(message.step, basis, to_seconds(message.began), done_s, value)
