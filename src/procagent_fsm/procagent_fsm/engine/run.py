"""One run of a procedure: evidence, answers and controls in; events and checks out. The node and `track` drive this."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from procagent_fsm.evidence.checker import Prover, SavedVisit
from procagent_fsm.formats.fit import Recognizer
from procagent_fsm.formats.task import Task
from procagent_fsm.history.run_state import History, Ledger, SavedLedger
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Event, Kind, Outcome, State
from procagent_fsm.model.hypothesis import Account
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, Sighting
from procagent_fsm.model.rules import allowed, phase_of, short_of_count
from procagent_fsm.trackers.belief.tracker import BeliefTracker
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_fsm.trackers.protocol import Tracker
from procagent_fsm.trackers.vote import VoteTracker
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint
from procagent_runtime.models.profiles import Profile

from .corrections import LastWord, Refused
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

    ledger: SavedLedger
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
        ledger = self._ledger = Ledger(task.procedure, frozenset(filter(fit.needs_word, task.procedure.ids)))
        self._unseen = UnseenSteps(ledger, fit, task.weights is not None)
        self._tracker: Tracker
        if tracking.tracker == "vote":
            self._tracker = VoteTracker(ledger, trust, tracking.guards, tracking.confirmation, tracking.check_in_s)
        else:
            confusions = fit.confusions.get(recognizer)
            worth = tracking.worth_a_look * (CLIP_COST if fit.verifier and fit.verifier.fitted else 1)
            self._tracker = BeliefTracker(
                ledger, fit, confusions, trust, tracking.strictness, tuning or Tuning(), worth
            )
        self._undo = UndoStack()
        self._person = LastWord(ledger, self._tracker, self._undo)
        self._prover = Prover(ledger, self._tracker, self._undo, clock)
        self._unwatched = [cue for cue, step in enumerate(task.procedure.cue_steps) if task.procedure.steps[step].proof]
        self._set_aside: deque[tuple[Observation, float]] = deque(maxlen=MOST_SET_ASIDE)
        self._last_s: float | None = None
        self._unchanged_s = self._unanswered_s = 0.0
        self._timed = (0, 0)  # the revision and the question that those two clocks are for
        self._checked_in: Account | None = None
        self.outcome: Outcome | None = None

    @property
    def check(self) -> Check | None:
        """What the verifier should be asked now. It stands until `verdict` is called."""
        return None if self.outcome else self._tracker.check

    @property
    def request(self) -> Look | Judge | None:
        """What a step's proof needs of a model now. It stands until `looked` or `judged` is called."""
        return self._prover.request

    def state(self) -> State:
        return self._ledger.state()

    def saved(self) -> SavedRun:
        return SavedRun(self._ledger.saved(), self._undo.saved(), self._prover.visits, self._prover.saved())

    def restore(self, saved: SavedRun, away_s: float) -> None:
        """For a new run. A timer is credited with `away_s`, the time that has certainly passed since the saving."""
        self._ledger.restore(saved.ledger)
        for history in saved.undo:
            self._undo.corrected(history)
        self._prover.restore(saved.visits, saved.visit, away_s)
        self._tracker.adopt()
        for alarm, owed in saved.ledger.mistakes:
            if owed and alarm.step is not None and self._ledger.progress.counts[alarm.step] < alarm.number:
                self._tracker.hold(alarm)

    def tick(self, t_s: float) -> list[Event]:
        """Call it a few times a second. `t_s` dates the events of a procedure that needs no proposer."""
        if self.outcome:
            return []
        if not self._procedure.needs_proposer:
            self._ledger.now_s = t_s
        self._prover.follow()
        self._prover.tick()
        return self._events()

    def looked(self, request: Look, sighting: Sighting | None) -> list[Event]:
        self._prover.looked(request, sighting)
        return self._events()

    def judged(self, request: Judge, commit: Commit | None) -> list[Event]:
        self._prover.judged(request, commit)
        return self._events()

    def set_scene(self, familiar: bool) -> None:
        """While the proposer does not know the scene, the person is asked about each step."""
        self._unseen.familiar = familiar

    def observe(self, observation: Observation) -> list[Event]:
        if self.outcome:
            return []
        passed_s = 0.0 if self._last_s is None else min(max(observation.t_s - self._last_s, 0.0), LONGEST_GAP_S)
        self._last_s = self._ledger.now_s = observation.t_s
        if self._ledger.paused:
            return []
        self._set_aside.append((self._watched_part(observation), passed_s))
        # While the person is being asked what is true, the camera waits. If they do not answer, nothing is lost.
        while self._set_aside and not self._reviewing:
            self._track(lambda: self._tracker.observe(*self._set_aside.popleft()))
        self._keep_time(passed_s)
        return self.end() if self._is_over() else self._events()

    def verdict(self, probability: float | None) -> list[Event]:
        if self._reviewing or self._ledger.paused or self.outcome:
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
        return self._obey(self._prover.next if self._prover.has_the_floor else self._person.finish_step)

    def skip(self) -> list[Event]:
        return self._obey(self._prover.skip if self._prover.has_the_floor else self._person.skip)

    def restart(self) -> list[Event]:
        self._prover.leave()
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
        self._prover.leave()
        if not self.outcome and self._procedure.needs_proposer:
            self._tracker.conclude()
        self.outcome = self.outcome or self._ledger.close(self._prover.ended_by)
        return self._ledger.take_events()

    @property
    def _reviewing(self) -> bool:
        return self._ledger.question is not None and self._ledger.question.kind is Kind.REVIEW

    def _obey(self, act: Callable[[], None]) -> list[Event]:
        if self.outcome:
            raise Refused("The run is over.")
        act()
        self._unchanged_s = 0.0
        self._set_aside.clear()  # what they say takes the place of what was seen while they were asked
        return self._events()

    def _events(self) -> list[Event]:
        if not self.outcome:
            self._prover.follow()
        return self._ledger.take_events() if self._prover.ended_by is None else self.end()

    def _watched_part(self, seen: Observation) -> Observation:
        """To a tracker, a step that has a proof looks like nothing being done."""
        if not self._unwatched:
            return seen
        scores = [0.0 if cue in self._unwatched else score for cue, score in enumerate(seen.scores)]
        scores[-1] += sum(seen.scores[cue] for cue in self._unwatched)
        vote = replace(seen.vote, step=None) if seen.vote and seen.vote.step in self._unwatched else seen.vote
        return Observation(seen.t_s, tuple(scores), vote)

    def _set_paused(self, paused: bool, refusal: str) -> None:
        if self._ledger.paused == paused:
            raise Refused(refusal)
        self._ledger.paused = paused
        self._prover.pause()
        self._ledger.tell(Kind.PAUSED if paused else Kind.RESUMED)

    def _track(self, act: Callable[[], None]) -> None:
        before = self._ledger.history
        act()
        self._undo.tracked(before, self._ledger.history)

    def _keep_time(self, passed_s: float) -> None:
        ledger = self._ledger
        now = (ledger.revision, ledger.question.id if ledger.question else 0)
        self._unchanged_s = self._unchanged_s + passed_s if now[0] == self._timed[0] else 0.0
        self._unanswered_s = self._unanswered_s + passed_s if now[1] == self._timed[1] else 0.0
        self._timed = now
        if ledger.question and ledger.question.kind is Kind.CHECK_IN and self._checked_in != ledger.account:
            ledger.question = None  # things have moved on by themselves
        if ledger.question and self._unanswered_s >= ANSWER_WAIT_S:
            if self._reviewing:
                self._unchanged_s = 0.0
            ledger.question = None
        self._unseen.keep_time(passed_s, self._unchanged_s)
        overdue = self._unchanged_s >= self._tracker.overdue_s() and self._checked_in != ledger.account
        if overdue and not (ledger.question or ledger.checking or self._unseen.is_blind or self._at_the_end()):
            self._checked_in = ledger.account
            ledger.ask(Kind.CHECK_IN, ledger.in_hand)

    def _at_the_end(self) -> bool:
        ledger = self._ledger
        finished = phase_of(self._procedure, ledger.progress) == len(self._procedure.phases)
        return finished and bool(ledger.history) and ledger.in_hand is None and not ledger.checking

    def _is_over(self) -> bool:
        ledger = self._ledger
        if self._unchanged_s < SETTLE_S or ledger.question or self.check or not self._at_the_end():
            return False
        if self._unchanged_s >= (MENDING_S if ledger.has_unmended else LINGER_S):
            return True
        if self._procedure.has_rounds:
            return False  # another round may follow
        if ledger.history[-1].basis in (Basis.TOLD, Basis.SKIPPED):
            return False  # leave time to undo a word that was misheard
        open_steps = allowed(self._procedure, ledger.progress) or short_of_count(
            self._procedure, ledger.progress.counts
        )
        return not open_steps and self._tracker.accounts().get(ledger.account, 0.0) >= SETTLED
