"""Taking a step back, because the person has taken the part off again. The record keeps it as an attempt.

A measurement, a test or a wait that rests on it no longer holds, and is reopened. The person is asked about the rest.
"""

from collections.abc import Iterable
from dataclasses import replace

from procagent_fsm.history.attempts import Attempt
from procagent_fsm.history.questions import Question
from procagent_fsm.history.report import value_of
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import by_repetition
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Repetition, repetitions, unsupported
from procagent_fsm.model.procedure import Step
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence


class Rework:
    """Takes repetitions out of the step history, and asks in turn about the steps that rested on them."""

    def __init__(self, run_state: RunState, tracker: Tracker, undo: UndoStack) -> None:
        self._history, self._questions, self._events = run_state.history, run_state.questions, run_state.events
        self._tracker, self._undo = tracker, undo
        self._asked_at: object = None  # the steps that had been done when it last asked

    def take_back(self, step_id: str, times: int) -> None:
        """Take "I took it off again", of a step's last repetitions."""
        procedure = self._history.procedure
        if procedure.guide:
            raise Refused(sentence("run_refusals.no_rework_in_guide"))
        if step_id not in procedure.ids:
            raise Refused(sentence("run_refusals.unknown_step", step=step_id))
        step = procedure.ids.index(step_id)
        if (undone := procedure.steps[step].undoes) is not None:
            step = undone
        if not self._history.progress.counts[step]:
            raise Refused(sentence("run_refusals.not_done_yet", step=procedure.steps[step].title))
        self._take_back(self._last(step, times), Basis.TOLD)

    def seen_removed(self, step: int) -> None:
        """Take a removal that the camera saw, or that a step file labels."""
        self._history.finish()
        if self._history.begun[step]:
            self._take_back(self._last(step, 1), Basis.SEEN)
        else:
            self._tracker.adopt()

    def answer(self, question: Question, taken_back: bool) -> None:
        """Take the person's word on whether a step that rested on another has come off too."""
        own = [repetition for repetition in self._history.in_doubt if repetition[0] == question.step]
        if taken_back and own:
            self._take_back(own, Basis.TOLD)
            return
        self._set_doubt([*own, *self._resting_on(own)], False)
        if not self._ask():
            self._events.emit(Kind.CORRECTED)

    def follow(self) -> None:
        """Ask again, after each further step, about one that is still in doubt."""
        history = self._history
        if not self._questions.open and history.in_hand is None and self._asked_at != history.hypothesis:
            self._ask()

    def reopen(self, steps: Iterable[int], cause: Attempt) -> None:
        """For a loop: record the failed try, and take back just these steps. The task has said what must be redone."""
        chosen = set(steps)
        self._remove([one for one in repetitions(self._history.hypothesis.path) if one[0] in chosen], (cause,))

    def _take_back(self, chosen: list[Repetition], basis: Basis) -> None:
        procedure, resting = self._history.procedure, self._resting_on(chosen)
        values = {step for step, _ in (*chosen, *resting)}
        reopened = [one for one in resting if _is_void(procedure.steps[one[0]], values)]
        self._undo.mark()
        self._questions.close()
        self._remove([*chosen, *reopened])
        self._set_doubt(resting, True)
        others = procedure.ids_of(dict.fromkeys(step for step, _ in reopened if not procedure.steps[step].minor))
        self._events.emit(Kind.TAKEN_BACK, *chosen[0], basis=basis, missing=others)
        self._ask()

    def _ask(self) -> bool:
        in_doubt, self._asked_at = self._history.in_doubt, self._history.hypothesis
        if in_doubt:
            self._questions.ask(Kind.REWORK, *in_doubt[0])
        return bool(in_doubt)

    def _set_doubt(self, chosen: list[Repetition], in_doubt: bool) -> None:
        entries = by_repetition(self._history.entries).items()
        self._history.rewrite(tuple(replace(e, in_doubt=in_doubt) if one in chosen else e for one, e in entries))

    def _last(self, step: int, times: int) -> list[Repetition]:
        return [one for one in repetitions(self._history.hypothesis.path) if one[0] == step][-max(1, times) :]

    def _resting_on(self, chosen: list[Repetition]) -> list[Repetition]:
        """The repetitions that could not have been done without these, each step's last ones."""
        procedure, history = self._history.procedure, self._history
        # Steps that are owed stand in, or all that rests on them would seem to rest on nothing already.
        owed = (step for step, count in enumerate(history.progress.skipped) for _ in range(count))
        path, done = (*history.hypothesis.path, *owed), repetitions(history.hypothesis.path)
        rest = tuple(one[0] for one in repetitions(path) if one not in chosen)
        before = unsupported(procedure, path)
        return [one for one in unsupported(procedure, rest) if one not in before and one in done]

    def _remove(self, gone: list[Repetition], causes: tuple[Attempt, ...] = ()) -> None:
        history = self._history
        entries, faults = by_repetition(history.entries), history.hypothesis.faults
        attempts = [*history.attempts, *causes]
        for entry in (entries[one] for one in gone if entries[one].basis is not Basis.SKIPPED):
            done_s, value = history.now_s if entry.done_s is None else entry.done_s, value_of(history, entry)
            attempts.append(Attempt(entry.step, Basis.TAKEN_BACK, entry.began_s, done_s, value, history.clock()))
        # What was in order when it was done stays so in the report, whatever it now lacks.
        kept = (
            entry if one in faults or not gone else replace(entry, stands=True)
            for one, entry in entries.items()
            if one not in gone
        )
        history.rewrite(tuple(kept), tuple(attempts))
        self._tracker.reopen({step for step, _ in gone})


def _is_void(step: Step, taken_back: set[int]) -> bool:
    """Whether a step that rested on one that is taken back must be done anew, with no need to ask."""
    is_checked = step.evidence is not None and not step.evidence.is_word
    is_timed_from_it = step.deadline is not None and step.deadline.after in taken_back
    return step.minor or is_checked or is_timed_from_it or bool(taken_back & set(step.decided_by))
