"""The person's corrections to the step history: a stated count, "next" and "skip". They work with any tracker."""

from dataclasses import replace

from procagent_fsm.evidence.checker import require_skippable
from procagent_fsm.history.attempts import Attempts
from procagent_fsm.history.due_steps import awaits_acknowledgement
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entries, Entry
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Hypothesis, lacked_by, repetitions, steps_ahead
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence

from .review import with_count


class Corrections:
    """Rewrites the step history on the person's word, leaves an undo point, and has the tracker adopt the result."""

    def __init__(self, run_state: RunState, tracker: Tracker, undo: UndoStack) -> None:
        self._run_state, self._history = run_state, run_state.history
        self._questions, self._events = run_state.questions, run_state.events
        self._tracker, self._undo = tracker, undo

    def claim(self, step_id: str, count: int) -> None:
        """Take "I have done this step so many times". A count that breaks a guard raises an alarm."""
        history, procedure = self._history, self._history.procedure
        if step_id not in procedure.ids:
            raise Refused(sentence("run_refusals.unknown_step", step=step_id))
        step, old, alarm = procedure.ids.index(step_id), history.hypothesis, self._questions.open_of(Kind.ALARM)
        if count > history.begun[step]:
            self._require_word_is_enough(step)
        if count > (most := procedure.steps[step].most):
            if most == 1:
                raise Refused(sentence("run_refusals.done_only_once"))
            raise Refused(sentence("run_refusals.done_at_most", most=most))
        # Someone who is busy with the fourth has done three.
        agrees = count > 0 and count == history.done[step]
        # Repetitions that they chose to skip stay skipped, as far as the count leaves room for them.
        left_out = old.progress.counts[step] - history.begun[step]
        total = min(most, count + left_out)
        self.take(old if agrees else with_count(procedure, old, step, total), step, count + left_out - total)
        self._judge_claim(old, (alarm.step, alarm.number) if alarm else None)

    def finish_step(self) -> None:
        """Take "next": the step in hand is done."""
        if self._history.in_hand is None:
            raise Refused(sentence("run_refusals.nothing_in_hand"))
        self._undo.mark()
        self._history.finish()
        self._history.close()
        self._tracker.adopt()
        self._events.emit(Kind.CORRECTED)

    def skip(self) -> None:
        """Leave out the step in hand, or else the next one. A minor step takes the one that it leads to along."""
        history, steps = self._history, self._history.procedure.steps
        kept, ahead = history.entries, steps_ahead(self._history.procedure, history.hypothesis)
        if history.in_hand is not None:
            kept, ahead = kept[:-1], (history.in_hand, *ahead)
        if not ahead:
            raise Refused(sentence("run_refusals.nothing_to_skip"))
        count = next((i + 1 for i, step in enumerate(ahead) if not steps[step].minor), 1)
        require_skippable(history.procedure, ahead[count - 1])
        self.set_entries((*kept, *(Entry(step, Basis.SKIPPED, history.now_s, history.now_s) for step in ahead[:count])))
        self._events.emit(Kind.STEP_SKIPPED, *repetitions(history.hypothesis.path)[-1])

    def take(self, hypothesis: Hypothesis, claimed: int | None = None, unskipped: int = 0) -> None:
        """Make a hypothesis the history. The first `unskipped` skips of the step `claimed` count as done after all."""
        history = self._history
        self._questions.close()
        entries = history.along(hypothesis.path, Basis.TOLD)
        if history.in_hand is not None and repetitions(hypothesis.path)[-1:] == [history.last]:
            entries = (*entries[:-1], replace(entries[-1], done_s=None))
        skips = [i for i, entry in enumerate(entries) if (entry.step, entry.basis) == (claimed, Basis.SKIPPED)]
        entries = tuple(replace(e, basis=Basis.TOLD) if i in skips[:unskipped] else e for i, e in enumerate(entries))
        if entries != history.entries:
            self.set_entries(entries)

    def clear(self) -> None:
        """Empty the step history, for a restart."""
        self._questions.close()
        if self._history.entries or self._history.attempts:
            self.set_entries((), ())
        self._history.started_s = self._history.clock()

    def set_entries(self, entries: Entries, attempts: Attempts | None = None) -> None:
        history, doing = self._history, self._history.in_hand
        self._questions.close()
        self._undo.mark()
        history.rewrite(entries, attempts)
        self._tracker.adopt(None if doing == history.in_hand else doing)

    def _require_word_is_enough(self, step: int) -> None:
        details = self._history.procedure.steps[step]
        if details.is_removal:
            raise Refused(sentence("run_refusals.no_such_work"))
        if details.is_background_timer:
            raise Refused(sentence("run_refusals.needs_time", step=details.title))
        if details.evidence and details.needs_proof:
            cause = "run_refusals.needs_value" if details.evidence.value else "run_refusals.needs_signal"
            raise Refused(sentence(cause, step=details.title))
        if awaits_acknowledgement(self._history, step) and details.id in self._run_state.state().allowed:
            raise Refused(sentence("run_refusals.acknowledge_first"))

    def _judge_claim(self, old: Hypothesis, asked: tuple[int | None, int] | None) -> None:
        """Deal with the first fault that the claim has added to `old`, or has left standing while it was `asked`."""
        history, new = self._history, self._history.hypothesis
        faults = (repetition for repetition in repetitions(new.path) if repetition in new.faults)
        fault = next((repetition for repetition in faults if repetition == asked or repetition not in old.faults), None)
        if fault is None:
            self._events.emit(Kind.CORRECTED)
            return
        missing = lacked_by(self._history.procedure, new, fault)
        if fault[1] > old.progress.counts[fault[0]]:
            self._questions.ask(Kind.ALARM, *fault, missing)
            if self._questions.open is None:  # all that it lacks will be asked about in turn
                self._events.emit(Kind.CORRECTED)
        else:
            # They have just said that something was left out, so there is no need to ask.
            admitted, before = self._questions.numbered(Kind.ALARM, *fault, missing), history.entries
            self._tracker.answer(admitted, True)
            if new.path == old.path:
                self._undo.answered(admitted, before, history.entries)
