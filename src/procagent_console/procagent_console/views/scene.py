"""The model of a run for display. The overlay, the markers and the web console all draw from it."""

import itertools
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

from procagent_fsm.model import rules
from procagent_fsm.model.events import Countdown, State
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.variants import given

Status = Literal["idle", "starting", "running", "finished"]
Mark = Literal["waiting", "allowed", "now", "done", "owed", "left_out", "not_needed"]
Speaker = Literal["agent", "person", "script"]
OVERTAKEN_S = 2.0  # what a person says and the reply come on two topics, so the reply may come first
LINES_KEPT, LONGEST_LINE = 100, 2000


@dataclass(frozen=True)
class Line:
    """One line of the conversation."""

    number: int
    who: Speaker
    text: str
    kind: str = ""  # of the agent's speech
    source: str = ""  # where it is written, if it is quoted


@dataclass(frozen=True)
class Remark:
    """Speech that stays on show while it holds: a question, or the advice after a mistake."""

    id: int
    text: str


@dataclass(frozen=True)
class Row:
    """One step in the list of steps, with how many repetitions are done."""

    step: Step
    mark: Mark
    done: int
    required: int


@dataclass(frozen=True)
class Headline:
    """The large text that says what to do: a lead such as "Now", and a title."""

    lead: str
    title: str
    step: Step | None = None
    count: str = ""  # which repetition it is, of a step that has several
    doubted: bool = False  # so the person is not told how to go on with it


class Scene:
    """The latest procedure, state, scores and conversation."""

    def __init__(self) -> None:
        self.procedure: Procedure | None = None
        self.status: Status = "idle"
        self.state: State | None = None
        self.scores: dict[str, float] = {}
        self.verdict = ""
        self.countdowns: tuple[Countdown, ...] = ()
        self.question: Remark | None = None  # the one that awaits a yes or a no
        self.advice: Remark | None = None
        self._numbers = itertools.count(1)
        self._times: deque[tuple[float, float]] = deque(maxlen=LINES_KEPT)  # each line's stamp, and when it came
        self.lines: deque[Line] = deque(maxlen=LINES_KEPT)

    def begin(self, procedure: Procedure) -> None:
        """Starts on a new run. The conversation is kept."""
        self.procedure, self.state, self.scores, self.verdict = procedure, None, {}, ""
        self.countdowns = ()

    def add(self, who: Speaker, text: str, kind: str = "", source: str = "", stamp_s: float = 0.0) -> None:
        """Adds a line to the conversation, ahead of any that have just overtaken it."""
        if len(self.lines) == LINES_KEPT:
            self.lines.popleft()
            self._times.popleft()
        place, now_s = len(self.lines), time.monotonic()
        while place and 0 < self._times[place - 1][0] - stamp_s < OVERTAKEN_S > now_s - self._times[place - 1][1]:
            place -= 1
        self.lines.insert(place, Line(next(self._numbers), who, text[:LONGEST_LINE], kind, source))
        self._times.insert(place, (stamp_s, now_s))

    def rows(self) -> list[Row]:
        steps = [step for step in (self.procedure.steps if self.procedure else ()) if not step.is_removal]
        if (state := self.state) is None:
            return [Row(step, "waiting", 0, 0 if step.optional else step.count) for step in steps]
        return [Row(s, self._mark(s, state), state.of(s.id).done, state.of(s.id).required) for s in steps]

    def headline(self) -> Headline:
        state, procedure = self.state, self.procedure
        if not (procedure and state) or self.status in ("idle", "starting"):
            return Headline(
                "Getting ready" if self.status == "starting" else "Waiting", procedure.name if procedure else "No task"
            )
        if self.status == "finished":
            whole = all(row.done >= row.required for row in self.rows())
            return Headline("Finished", "Every step was done" if whole else "Some steps were not done")
        if state.in_hand and state.question_id and not state.paused and any(row.skipped for row in state.steps):
            return Headline("Too early?", title_of(step := procedure.step(state.in_hand)), step, doubted=True)
        if current := (state.checking.step if state.checking else state.in_hand):
            lead = "Done: say next" if state.checking and state.checking.complete else "Now"
            return self._headline("Paused" if state.paused else lead, procedure.step(current), state.of(current).begun)
        if due := self.upcoming():
            return self._headline("Paused" if state.paused else "Next", due, state.of(due.id).begun + 1)
        if any(row.done < row.required for row in self.rows()):
            return Headline("Paused" if state.paused else "Held", "Some steps are not done")
        return Headline("Paused" if state.paused else "Nearly there", "No step is left")

    def upcoming(self) -> Step | None:
        """The step to do next. As in the agent's advice, one that is owed comes before what was begun in its place."""
        if not (self.procedure and self.state and self.status == "running"):
            return None
        rows = self.state.steps
        progress = rules.Progress(tuple(row.begun + row.left_out for row in rows), tuple(row.skipped for row in rows))
        procedure = given(self.procedure, dict(self.state.values))
        way = rules.plan(procedure, rules.footing(procedure, progress))
        return procedure.steps[way[0]] if way else None

    def _headline(self, lead: str, step: Step, number: int) -> Headline:
        count = f"{min(number, step.count)} of {step.count}" if step.count > 1 else ""
        return Headline(lead, title_of(step), step, count)

    def _mark(self, step: Step, state: State) -> Mark:
        row, running = state.of(step.id), self.status == "running"
        checked = state.checking.step if state.checking and not state.checking.complete else ""
        if running and step.id in (state.in_hand, checked):
            return "now"
        if row.skipped:
            return "owed"
        if row.done + row.left_out >= step.count:
            return "left_out" if row.left_out else "done"
        if running and step.id in state.allowed:
            return "allowed"
        return "waiting" if row.required or step.optional else "not_needed"


def title_of(step: Step) -> str:
    """The step's title, with a capital letter."""
    return step.title[:1].upper() + step.title[1:]
