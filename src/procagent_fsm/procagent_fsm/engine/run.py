"""One run of a procedure: evidence, answers and controls in; events and checks out. The node and `track` drive this."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from procagent_fsm.evidence.checker import EvidenceChecker, SavedVisit
from procagent_fsm.formats.fit import Recognizer
from procagent_fsm.formats.task import Task
from procagent_fsm.history.run_state import History, RunState, SavedRunState
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Event, Kind, Outcome, State
from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, VisualAnswer
from procagent_fsm.model.rules import allowed, phase_of, short_of_count
from procagent_fsm.trackers.belief.tracker import BeliefTracker
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_fsm.trackers.protocol import Tracker
from procagent_fsm.trackers.vote import VoteTracker
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint
from procagent_runtime.models.profiles import Profile

from .corrections import Corrections, Refused
from .unseen_steps import UnseenSteps

TRACKERS = ("belief", "vote")
ANSWER_WAIT_S = 40.0
LINGER_S = 20.0  # at the end, time to go back for a step that is still open
MENDING_S = 180.0  # the same, once the person has been told to
SETTLE_S, SETTLED = 2.0, 0.9
LONGEST_GAP_S = 1.0  # a longer gap between frames is a stalled camera or a jump of its clock, not time spent
MOST_SET_ASIDE = 5000
CLIP_COST = 0.1  # of a look by the clip verifier, against one by the vision-language model


@dataclass(frozen=True)
class Tracking:
    tracker: str = "belief"
    strictness: float = 0.5  # 0 is quiet, 1 is strict
    guards: bool = True
    confirmation: bool = True
    check_in_s: float = 20.0
    worth_a_look: float = 0.4  # miscounts that a verdict must be expected to save

    @classmethod
    def of(cls, profile: Profile, tracker: str = "", strictness: float = 0.5) -> "Tracking":
        own = profile.tracking
        return cls(tracker or own.tracker, strictness, own.guards, own.confirmation, own.check_in_s, own.worth_a_look)

    def __post_init__(self) -> None:
        if self.tracker not in TRACKERS:
            raise InputError(f"no tracker is called '{self.tracker}'; {hint(self.tracker, TRACKERS)}")
        if self.tracker != "vote" and not (self.guards and self.confirmation):
            raise InputError("only the tracker 'vote' can do without guards or confirmation")
        if not 0 <= self.strictness <= 1:
            raise InputError(f"the strictness is {self.strictness:g}; it goes from 0 (quiet) to 1 (strict)")


@dataclass(frozen=True)
class SavedRun:
    """What a journal holds of a run. Changing it, or any of its parts, makes a new format."""

    run_state: Annotated[SavedRunState, Field(alias="ledger")]  # its name in format 1
    undo: tuple[History, ...]
    visits: int
    visit: SavedVisit | None


class Run:
    def __init__(
        self,
        task: Task,
        tracking: Tracking,
        trust: tuple[float, ...],
        recognizer: Recognizer = "proposer",
        tuning: Tuning | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`clock` is for timers and the pace of checks. Everything else goes by the stamps of frames."""
        self._procedure = task.procedure
        # What the camera cannot follow says nothing about another recognizer.
        fit = task.fit if recognizer == "proposer" else task.fit.model_copy(update={"sight": {}, "by_results": False})
        run_state = self._run_state = RunState(task.procedure, frozenset(filter(fit.needs_word, task.procedure.ids)))
        self._unseen = UnseenSteps(run_state, fit, task.weights is not None)
        self._tracker: Tracker
        if tracking.tracker == "vote":
            self._tracker = VoteTracker(run_state, trust, tracking.guards, tracking.confirmation, tracking.check_in_s)
        else:
            confusions = fit.confusions.get(recognizer)
            worth = tracking.worth_a_look * (CLIP_COST if fit.verifier and fit.verifier.fitted else 1)
            self._tracker = BeliefTracker(
                run_state, fit, confusions, trust, tracking.strictness, tuning or Tuning(), worth
            )
        self._undo = UndoStack()
        self._person = Corrections(run_state, self._tracker, self._undo)
        self._checker = EvidenceChecker(run_state, self._tracker, self._undo, clock)
        self._unwatched = [
            label_index
            for label_index, step in enumerate(task.procedure.label_steps)
            if task.procedure.steps[step].evidence
        ]
        self._set_aside: deque[tuple[Observation, float]] = deque(maxlen=MOST_SET_ASIDE)
        self._last_s: float | None = None
        self._unchanged_s = self._unanswered_s = 0.0
        self._timed = (0, 0)  # the revision and the question that those two clocks are for
        self._checked_in: Hypothesis | None = None
        self.outcome: Outcome | None = None

    @property
    def check(self) -> Check | None:
        """What the verifier should be asked now. It stands until `verdict` is called."""
        return None if self.outcome else self._tracker.check

    @property
    def request(self) -> Look | Judge | None:
        """What a step's proof needs of a model now. It stands until `looked` or `judged` is called."""
        return self._checker.request

    def state(self) -> State:
        return self._run_state.state()

    def saved(self) -> SavedRun:
        return SavedRun(self._run_state.saved(), self._undo.saved(), self._checker.visits, self._checker.saved())

    def restore(self, saved: SavedRun, away_s: float) -> None:
        """For a new run. A timer is credited with `away_s`, the time that has certainly passed since the saving."""
        self._run_state.restore(saved.run_state)
        for history in saved.undo:
            self._undo.corrected(history)
        self._checker.restore(saved.visits, saved.visit, away_s)
        self._tracker.adopt()
        for alarm, owed in saved.run_state.mistakes:
            if owed and alarm.step is not None and self._run_state.progress.counts[alarm.step] < alarm.number:
                self._tracker.hold(alarm)

    def tick(self, t_s: float) -> list[Event]:
        """Call it a few times a second. `t_s` dates the events of a procedure that needs no proposer."""
        if self.outcome:
            return []
        if not self._procedure.needs_proposer:
            self._run_state.now_s = t_s
        self._checker.follow()
        self._checker.tick()
        return self._events()

    def looked(self, request: Look, visual_answer: VisualAnswer | None) -> list[Event]:
        self._checker.looked(request, visual_answer)
        return self._events()

    def judged(self, request: Judge, commit: Commit | None) -> list[Event]:
        self._checker.judged(request, commit)
        return self._events()

    def set_scene(self, familiar: bool) -> None:
        """While the proposer does not know the scene, the person is asked about each step."""
        self._unseen.familiar = familiar

    def observe(self, observation: Observation) -> list[Event]:
        if self.outcome:
            return []
        passed_s = 0.0 if self._last_s is None else min(max(observation.t_s - self._last_s, 0.0), LONGEST_GAP_S)
        self._last_s = self._run_state.now_s = observation.t_s
        if self._run_state.paused:
            return []
        self._set_aside.append((self._watched_part(observation), passed_s))
        # While the person is being asked what is true, the camera waits. If they do not answer, nothing is lost.
        while self._set_aside and not self._reviewing:
            self._track(lambda: self._tracker.observe(*self._set_aside.popleft()))
        self._keep_time(passed_s)
        return self.end() if self._is_over() else self._events()

    def verdict(self, probability: float | None) -> list[Event]:
        if self._reviewing or self._run_state.paused or self.outcome:
            self._tracker.check = None
        else:
            self._track(lambda: self._tracker.verdict(probability))
        return self._events()

    def answer(self, question_id: int, yes: bool) -> list[Event]:
        """An id of 0 stands for whichever question is open."""
        return self._obey(lambda: self._person.answer(question_id, yes))

    def correct(self, step: str = "", count: int = 0) -> list[Event]:
        """Set how often a step has been done; with no step, find out by asking."""
        if self._procedure.guide:
            raise Refused("In a guide I cannot take your word for a step. You can say undo or skip.")
        return self._obey(lambda: self._person.claim(step, count) if step else self._person.review())

    def undo(self) -> list[Event]:
        """Take back the last step, skip, restart, correction or answer to an alarm."""
        return self._obey(self._person.undo)

    def next(self) -> list[Event]:
        """The step in hand is done."""
        return self._obey(self._checker.next if self._checker.has_the_floor else self._person.finish_step)

    def skip(self) -> list[Event]:
        return self._obey(self._checker.skip if self._checker.has_the_floor else self._person.skip)

    def restart(self) -> list[Event]:
        self._checker.leave()
        self._unseen.restart()
        events = self._obey(self._person.restart)
        if self._procedure.guide:
            self._undo.clear()  # it is a fresh run
        return events

    def pause(self) -> list[Event]:
        return self._obey(lambda: self._set_paused(True, "It is already paused."))

    def resume(self) -> list[Event]:
        return self._obey(lambda: self._set_paused(False, "It is not paused."))

    def end(self) -> list[Event]:
        self._checker.leave()
        if not self.outcome and self._procedure.needs_proposer:
            self._tracker.conclude()
        self.outcome = self.outcome or self._run_state.close(self._checker.ended_by)
        return self._run_state.take_events()

    @property
    def _reviewing(self) -> bool:
        return self._run_state.question is not None and self._run_state.question.kind is Kind.REVIEW

    def _obey(self, act: Callable[[], None]) -> list[Event]:
        if self.outcome:
            raise Refused("The run is over.")
        act()
        self._unchanged_s = 0.0
        self._set_aside.clear()  # what they say takes the place of what was seen while they were asked
        return self._events()

    def _events(self) -> list[Event]:
        if not self.outcome:
            self._checker.follow()
        return self._run_state.take_events() if self._checker.ended_by is None else self.end()

    def _watched_part(self, seen: Observation) -> Observation:
        """To a tracker, a step that has a proof looks like nothing being done."""
        if not self._unwatched:
            return seen
        scores = [0.0 if label_index in self._unwatched else score for label_index, score in enumerate(seen.scores)]
        scores[-1] += sum(seen.scores[label_index] for label_index in self._unwatched)
        vote = replace(seen.vote, step=None) if seen.vote and seen.vote.step in self._unwatched else seen.vote
        return Observation(seen.t_s, tuple(scores), vote)

    def _set_paused(self, paused: bool, refusal: str) -> None:
        if self._run_state.paused == paused:
            raise Refused(refusal)
        self._run_state.paused = paused
        self._checker.pause()
        self._run_state.tell(Kind.PAUSED if paused else Kind.RESUMED)

    def _track(self, act: Callable[[], None]) -> None:
        before = self._run_state.history
        act()
        self._undo.tracked(before, self._run_state.history)

    def _keep_time(self, passed_s: float) -> None:
        run_state = self._run_state
        now = (run_state.revision, run_state.question.id if run_state.question else 0)
        self._unchanged_s = self._unchanged_s + passed_s if now[0] == self._timed[0] else 0.0
        self._unanswered_s = self._unanswered_s + passed_s if now[1] == self._timed[1] else 0.0
        self._timed = now
        if run_state.question and run_state.question.kind is Kind.CHECK_IN and self._checked_in != run_state.hypothesis:
            run_state.question = None  # things have moved on by themselves
        if run_state.question and self._unanswered_s >= ANSWER_WAIT_S:
            if self._reviewing:
                self._unchanged_s = 0.0
            run_state.question = None
        self._unseen.keep_time(passed_s, self._unchanged_s)
        overdue = self._unchanged_s >= self._tracker.overdue_s() and self._checked_in != run_state.hypothesis
        if overdue and not (run_state.question or run_state.checking or self._unseen.is_blind or self._at_the_end()):
            self._checked_in = run_state.hypothesis
            run_state.ask(Kind.CHECK_IN, run_state.in_hand)

    def _at_the_end(self) -> bool:
        run_state = self._run_state
        finished = phase_of(self._procedure, run_state.progress) == len(self._procedure.phases)
        return finished and bool(run_state.history) and run_state.in_hand is None and not run_state.checking

    def _is_over(self) -> bool:
        run_state = self._run_state
        if self._unchanged_s < SETTLE_S or run_state.question or self.check or not self._at_the_end():
            return False
        if self._unchanged_s >= (MENDING_S if run_state.has_unmended else LINGER_S):
            return True
        if self._procedure.has_rounds:
            return False  # another round may follow
        if run_state.history[-1].basis in (Basis.TOLD, Basis.SKIPPED):
            return False  # leave time to undo a word that was misheard
        open_steps = allowed(self._procedure, run_state.progress) or short_of_count(
            self._procedure, run_state.progress.counts
        )
        return not open_steps and self._tracker.hypotheses().get(run_state.hypothesis, 0.0) >= SETTLED
