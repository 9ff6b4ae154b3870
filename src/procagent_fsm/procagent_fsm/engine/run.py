"""One run of a procedure: evidence, answers and controls in; events and requests to models out."""

import time
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from procagent_fsm.evidence.checker import EvidenceChecker
from procagent_fsm.evidence.visit import SavedVisit
from procagent_fsm.formats.fit import Recognizer
from procagent_fsm.formats.task import Task
from procagent_fsm.history.attempts import Attempts
from procagent_fsm.history.report import final_report
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.saved_state import SavedRunState
from procagent_fsm.history.step_history import Entries
from procagent_fsm.history.undo_stack import UndoPoint, UndoStack
from procagent_fsm.model.events import Basis, Countdown, Event, Gate, Kind, Outcome, State
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, VisualAnswer
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Value
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_fsm.trackers.removals import RemovalWatch
from procagent_runtime.language import sentence

from .answers import Answers
from .briefings import Briefings
from .certain_steps import count_certain_step
from .corrections import Corrections
from .ending import Ending
from .gate import gate_of
from .life_cycle import LifeCycle
from .question_timing import QuestionTiming
from .rework import Rework
from .timers import Running, Timers
from .tracking import Tracking
from .undo import undo_last
from .unseen_steps import UnseenSteps
from .values import Values

__all__ = ["Run", "SavedRun", "Tracking"]

LONGEST_GAP_S = 1.0  # a longer gap between frames is a stalled camera or a jump of its clock, not time spent
MOST_SET_ASIDE = 5000


@dataclass(frozen=True)
class SavedRun:
    """What a journal holds of a run. Changing it, or any of its parts, makes a new format."""

    run_state: Annotated[SavedRunState, Field(alias="ledger")]  # its name in format 1
    undo: tuple[Entries, ...]
    visits: int
    visit: SavedVisit | None
    undo_attempts: tuple[Attempts, ...] = ()  # one for each of `undo`; none in format 1
    timers: tuple[Running, ...] = ()  # that the person asked for


class Run:
    """The engine's entry point, which the task_model node and the offline commands drive.

    It hands each input to the part that deals with it, and returns the events that follow. A control or an answer
    that makes no sense at the moment raises Refused.
    """

    def __init__(
        self,
        task: Task,
        tracking: Tracking,
        trust: tuple[float, ...],
        recognizer: Recognizer = "proposer",
        tuning: Tuning | None = None,
        clock: Callable[[], float] = time.monotonic,
        variants: Collection[str] = (),
    ) -> None:
        """`clock` is for timers and the pace of checks. Everything else goes by the stamps of frames.

        `variants` are options of the task's choices that are known beforehand.
        """
        procedure = self._procedure = task.procedure
        # What the camera cannot follow says nothing about another recognizer.
        fit = task.fit if recognizer == "proposer" else task.fit.model_copy(update={"sight": {}, "by_results": False})
        unseeable = frozenset(filter(fit.needs_word, procedure.ids))
        run_state = self._run_state = RunState(procedure, unseeable, self._is_paused, clock)
        tracker = self._tracker = tracking.new_tracker(run_state, fit, recognizer, trust, tuning or Tuning())
        undo = self._undo = UndoStack(run_state.history)
        self._unseen = UnseenSteps(run_state, fit, task.weights is not None)
        self._timing = QuestionTiming(run_state, tracker, self._unseen)
        self._corrections = Corrections(run_state, tracker, undo)
        self._checker = EvidenceChecker(run_state, tracker, undo, variants)
        self._rework, self._timers = Rework(run_state, tracker, undo), Timers(run_state, tracker)
        self._values = Values(run_state, self._checker, self._rework, undo)
        self._briefings, self._ending = Briefings(run_state, self._checker), Ending(run_state, tracker, self._timers)
        askers = {
            Kind.REWORK: self._rework.answer,
            Kind.ACKNOWLEDGE: self._briefings.answer,
            Kind.FINISH: self._ending.answer,
        }
        self._answers = Answers(run_state, tracker, undo, self._corrections, askers)
        self._removals = RemovalWatch(procedure, recognizer == "labels")
        self._life_cycle = LifeCycle(run_state, tracker, self._checker, self._corrections, self._unseen, undo)
        self._unwatched = {i for i, step in enumerate(procedure.label_steps) if not procedure.steps[step].is_watched}
        self._set_aside: deque[tuple[Observation, float]] = deque(maxlen=MOST_SET_ASIDE)
        self._last_s: float | None = None

    @property
    def outcome(self) -> Outcome | None:
        """The final report, once the run is over."""
        return self._life_cycle.outcome

    @property
    def check(self) -> Check | None:
        """What the verifier should be asked now. It stands until `verdict` is called."""
        return None if self._life_cycle.is_over else self._tracker.check

    @property
    def request(self) -> Look | Judge | None:
        """What a step's own evidence needs of a model now. It stands until `looked` or `judged` is called."""
        return self._checker.request

    def state(self) -> State:
        return self._run_state.state()

    def report(self) -> Outcome:
        """The final report, or what it would be if the run were stopped now."""
        return self.outcome or final_report(self._run_state.history, self._run_state.mistakes)

    def countdowns(self) -> tuple[Countdown, ...]:
        """The timers and deadlines that run beside the work, the soonest first."""
        return () if self._life_cycle.is_over else self._timers.countdowns()

    def gate(self) -> Gate:
        """The steps that may be worked on now, so that a tool can be enabled only at its step."""
        return Gate() if self._life_cycle.is_over else gate_of(self._run_state, self._checker.visit)

    def saved(self) -> SavedRun:
        checker, points = self._checker, self._undo.saved()
        return SavedRun(
            SavedRunState.of(self._run_state),
            tuple(point.entries for point in points),
            checker.visits,
            checker.saved(),
            tuple(point.attempts for point in points),
            tuple(self._timers.asked_for),
        )

    def restore(self, saved: SavedRun, away_s: float) -> None:
        """Make a new run go on from a saved one. A timer is credited with `away_s`, the time certain to have passed."""
        saved.run_state.restore(self._run_state, away_s)
        self._life_cycle.restore(saved.run_state.paused)
        self._undo.restore(map(UndoPoint, saved.undo, saved.undo_attempts or [()] * len(saved.undo)))
        self._timers.restore(saved.timers)
        self._checker.restore(saved.visits, saved.visit, away_s)
        self._tracker.adopt()
        for alarm, owed in saved.run_state.mistakes:
            if owed and alarm.step is not None and self._run_state.history.progress.counts[alarm.step] < alarm.number:
                self._tracker.hold(alarm)

    def tick(self, t_s: float) -> list[Event]:
        """Drive timers and visual questions; call it a few times a second.

        `t_s` dates the events of a procedure that needs no proposer.
        """
        if self._life_cycle.is_over:
            return []
        if not self._procedure.needs_proposer:
            self._run_state.history.now_s = t_s
        if (timed := self._timers.tick()) is not None:
            self._checker.finished = timed
        self._checker.follow()
        self._checker.tick()
        self._values.tick()
        return self._events()

    def looked(self, request: Look, visual_answer: VisualAnswer | None) -> list[Event]:
        """Take the vision model's answer to `request`; None if it gave none."""
        if (value := self._checker.looked(request, visual_answer)) is not None:
            self._values.take(value, Basis.VERIFIED)
        return self._events()

    def judged(self, request: Judge, commit: Commit | None) -> list[Event]:
        """Take the observer model's answer to `request`; None if it gave none."""
        self._checker.judged(request, commit)
        return self._events()

    def signal(self, topic: str, field: str, value: Value, age_s: float = 0.0) -> list[Event]:
        """Take one field of a message, `age_s` old, on a topic that the task names."""
        if not self._life_cycle.is_over:
            self._values.signal(topic, field, value, age_s)
        return self._events()

    def signal_failed(self, topic: str, problem: str) -> list[Event]:
        """Take the reason why a topic that the task names gives nothing."""
        self._values.report_problem(topic, problem)
        return self._events()

    def set_attended(self, attended: bool) -> None:
        """Say whether questions are being put to the person. While they are not, none lapses."""
        self._timing.is_attended = attended

    def set_scene(self, familiar: bool) -> None:
        """Say whether the proposer knows the scene. While it does not, the person is asked about each step."""
        self._unseen.familiar = familiar

    def set_strictness(self, strictness: float) -> None:
        """Change how readily it interrupts, from now on."""
        self._tracker.set_strictness(strictness)

    def observe(self, observation: Observation) -> list[Event]:
        """Take the proposer's scores for one frame."""
        if self._life_cycle.is_over:
            return []
        passed_s = 0.0 if self._last_s is None else min(max(observation.t_s - self._last_s, 0.0), LONGEST_GAP_S)
        self._last_s = self._run_state.history.now_s = observation.t_s
        if self._life_cycle.is_paused:
            return []
        self._set_aside.append((observation, passed_s))
        # While the person is being asked what is true, the camera waits. If they do not answer, nothing is lost.
        while self._set_aside and not self._is_reviewing():
            self._watch(*self._set_aside.popleft())
        return self.pass_time(observation.t_s, passed_s)

    def pass_time(self, t_s: float, passed_s: float) -> list[Event]:
        """Let questions lapse or fall due, as frames do. Only a rehearsal, which has none, need call it."""
        if self._life_cycle.is_running:
            self._run_state.history.now_s = t_s
            self._timing.keep_time(passed_s)
            self._ending.keep_time(self._timing.unchanged_s)
        return self._events()

    def observe_certain(self, step_id: str) -> list[Event]:
        """Take one repetition of a step as done, with certain evidence, whether or not it is in order."""
        step = self._procedure.ids.index(step_id)
        if self._life_cycle.is_running and (undone := self._procedure.steps[step].undoes) is not None:
            self._rework.seen_removed(undone)
        elif self._life_cycle.is_running:
            count_certain_step(self._run_state, self._tracker, self._undo, step)
            self._checker.move_on_from(step)
        return self._events()

    def verdict(self, probability: float | None) -> list[Event]:
        """Take the verifier's answer to `check`; None if there is none to be had."""
        if self._life_cycle.is_running and not self._is_reviewing():
            self._track(lambda: self._tracker.verdict(probability))
        else:
            self._tracker.check = None
        return self._events()

    def answer(self, question_id: int, yes: bool) -> list[Event]:
        """Take the person's answer. An id of 0 stands for whichever question is open."""
        return self._control(lambda: self._answers.answer(question_id, yes))

    def correct(self, step: str = "", count: int = 0) -> list[Event]:
        """Set how often a step has been done; with no step, find out by asking."""
        if self._procedure.guide:
            raise Refused(sentence("run_refusals.no_word_in_guide"))
        return self._control(lambda: self._corrections.claim(step, count) if step else self._answers.start_review())

    def take_back(self, step: str, times: int = 1) -> list[Event]:
        """Take the person's word that they have taken a step's last repetitions off again."""
        return self._going_back(lambda: self._rework.take_back(step, times))

    def give_value(self, text: str, step: str = "") -> list[Event]:
        """Take the value that the current step asks for. If a step is named, it must be that one."""
        return self._control(lambda: self._values.give(step, text))

    def set_timer(self, seconds: int) -> list[Event]:
        """Start a timer for the person, or with 0 cancel theirs."""
        return self._control(lambda: self._timers.set(seconds))

    def undo(self) -> list[Event]:
        """Take back the last step, value, removal, skip, restart, correction or answer to an alarm."""
        return self._going_back(lambda: undo_last(self._run_state, self._tracker, self._undo))

    def next(self) -> list[Event]:
        """Take the person's word that the current step is done."""
        return self._control(self._for_current_step(self._checker.next, self._corrections.finish_step))

    def skip(self) -> list[Event]:
        return self._control(self._for_current_step(self._checker.skip, self._corrections.skip))

    def restart(self) -> list[Event]:
        self._life_cycle.trigger("restart")
        self._briefings.restart()
        return self._after_control()

    def pause(self) -> list[Event]:
        self._life_cycle.trigger("pause")
        return self._after_control()

    def resume(self) -> list[Event]:
        self._life_cycle.trigger("resume")
        return self._after_control()

    def end(self) -> list[Event]:
        """End the run because its recording is over, which finishes whatever was being done."""
        if not self._life_cycle.is_over and self._procedure.needs_proposer:
            self._checker.leave()
            self._tracker.conclude()
            self._run_state.history.finish()
        return self.stop()

    def stop(self) -> list[Event]:
        """End the run as it stands, if it has not ended. A step in hand is not done."""
        self._life_cycle.trigger("end")
        return self._run_state.events.take()

    def _is_paused(self) -> bool:
        return self._life_cycle.is_paused

    def _is_reviewing(self) -> bool:
        return self._run_state.questions.open_of(Kind.REVIEW) is not None

    def _for_current_step(self, checked: Callable[[], None], watched: Callable[[], None]) -> Callable[[], None]:
        """Which of two controls "this step" means. A step that waits to be acknowledged takes neither."""
        if self._checker.has_current_step:
            return checked
        if self._run_state.history.in_hand is None and self._run_state.questions.open_of(Kind.ACKNOWLEDGE):
            raise Refused(sentence("run_refusals.acknowledge_first"))
        return watched

    def _control(self, act: Callable[[], None]) -> list[Event]:
        self._life_cycle.trigger("control")
        act()
        return self._after_control()

    def _going_back(self, act: Callable[[], None]) -> list[Event]:
        self._life_cycle.trigger("control")
        act()
        self._checker.go_back()
        return self._after_control()

    def _after_control(self) -> list[Event]:
        self._timing.note_control()
        self._set_aside.clear()  # what they say takes the place of what was seen while they were asked
        return self._events()

    def _events(self) -> list[Event]:
        """Let each part catch up with the step history, and return all events since the last call."""
        checker, ending = self._checker, self._ending
        if not self._life_cycle.is_over:
            self._rework.follow()
            self._timers.follow()
            checker.follow()
            self._timers.follow()  # a choice that was made beforehand may have started one
            self._briefings.follow()
            ending.follow(checker.finished)
            checker.finished = None
        if checker.ended_by is None and not ending.is_due:
            return self._run_state.events.take()
        self._life_cycle.ended_by = ending.by_step if ending.is_due else checker.ended_by
        return self.stop()

    def _watch(self, observation: Observation, passed_s: float) -> None:
        for step in self._removals.observe(observation, passed_s):
            self._track(self._tracker.conclude)  # it may not have counted the step yet
            self._rework.seen_removed(step)
        self._track(lambda: self._tracker.observe(self._watched_part(observation), passed_s))

    def _watched_part(self, seen: Observation) -> Observation:
        """The observation for a tracker, to which a step that it does not follow looks like nothing being done."""
        if not self._unwatched:
            return seen
        scores = [0.0 if i in self._unwatched else score for i, score in enumerate(seen.scores)]
        scores[-1] += sum(seen.scores[i] for i in self._unwatched)
        vote = replace(seen.vote, step=None) if seen.vote and seen.vote.step in self._unwatched else seen.vote
        return Observation(seen.t_s, tuple(scores), vote)

    def _track(self, act: Callable[[], None]) -> None:
        before = self._run_state.history.entries
        act()
        self._undo.tracked(before, self._run_state.history.entries)
