"""Measures a fit on runs that it was not fitted on, by following them with the real engine and a simulated person."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from procagent.training.demonstrations import Stretch
from procagent.training.sight import found_in_time, reports_in
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Basis, Event
from procagent_fsm.model.observations import Observation
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.models.profiles import Profile

from .labels import Piece
from .person import Person

Scored = tuple[float, Sequence[float], bool]  # a frame's time, its scores, and whether the scene is familiar
TICK_S = 1 / 3


@dataclass(frozen=True)
class Tally:
    """How one step fared by sight."""

    done: int = 0
    found: int = 0
    reported: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.done + other.done, self.found + other.found, self.reported + other.reported)

    @property
    def f1(self) -> float:
        return 2 * self.found / max(1, self.done + self.reported)


def tallies_of(task: Task, pieces: Sequence[Piece], frames: Iterable[Scored], profile: Profile) -> dict[str, Tally]:
    """By step, for one run, with no verifier."""
    run = Run(task, Tracking.of(profile), (0.0,) * len(task.procedure.steps))
    played = play(run, task.procedure, Person(run, task.procedure, pieces), frames)
    return tally(task.procedure, pieces, [event for events, _ in played for event in events])


def play(
    run: Run, procedure: Procedure, person: Person, frames: Iterable[Scored]
) -> Iterator[tuple[list[Event], bool]]:
    """The run's events, in batches, each with whether the person caused it."""
    aliases = (0.0,) * (len(procedure.labels) - len(procedure.steps))
    for t_s, scores, familiar in _until_the_last_word(frames, person, len(procedure.steps)):
        if procedure.needs_proposer:
            run.set_scene(familiar)
            yield run.observe(Observation(t_s, (*scores[:-1], *aliases, scores[-1]))), False
        yield run.tick(t_s), False
        yield list(person.speak(t_s)), True
        if run.outcome:
            return
    yield run.end(), False


def tally(procedure: Procedure, pieces: Sequence[Piece], events: Iterable[Event]) -> dict[str, Tally]:
    """A report that matches one of the system's own unchecked guesses counts neither for nor against."""
    reports = reports_in(procedure, (event for event in events if event.basis in (Basis.SEEN, Basis.VERIFIED)))

    def stretches(chosen: Iterable[Piece]) -> list[Stretch]:
        return [Stretch(procedure.ids.index(one.step), one.start_s, one.end_s) for one in chosen]

    confirmed = stretches(piece for piece in pieces if piece.is_confirmed)
    found, matched = found_in_time(reports, confirmed), found_in_time(reports, stretches(pieces))
    done, false = Counter(one.step for one in confirmed), Counter(step for _, step in reports) - matched
    return {step: Tally(done[i], found[i], found[i] + false[i]) for i, step in enumerate(procedure.ids)}


def summed(by_run: Iterable[dict[str, Tally]], steps: Sequence[str]) -> dict[str, Tally]:
    runs = list(by_run)
    return {step: sum((one[step] for one in runs), Tally()) for step in steps}


def _until_the_last_word(frames: Iterable[Scored], person: Person, steps: int) -> Iterator[Scored]:
    t_s = 0.0
    for frame in frames:
        t_s = frame[0]
        yield frame
    while t_s < person.last_word_s:
        t_s += TICK_S
        yield t_s, (*(0.0,) * steps, 1.0), True
