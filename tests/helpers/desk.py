"""A rehearsal for tests: the real engine, dialogue and router, with no ROS, on a clock that is moved by hand."""

from functools import cache
from pathlib import Path

import yaml

from procagent.offline.rehearsal import Rehearsal
from procagent_agent.dialogue.effects import Say, Trouble
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.knowledge.responder import Responder
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event
from procagent_runtime.models.profiles import load_profile

from .support import observations

WORD = {"word": True}


def task_of(*steps, phases=None, top=(), **phase):
    """A task of format 3. A step is a mapping, whose title defaults to its id's words."""
    phases = phases or [{"id": "all", **phase, "steps": steps}]
    phases = [p | {"steps": [{"title": s["id"].replace("_", " "), **s} for s in p["steps"]]} for p in phases]
    task = {"format": 3, "id": "sample", "name": "Sample", **dict(top), "phases": phases}
    text = yaml.safe_dump(task, sort_keys=False)
    return Task(Path("task.yaml"), text, "", parse_procedure(text), Fit(), None)


class WithoutLanguageModel(Responder):
    """Routes by the classifier alone, and studies a task only once it is asked about it."""

    notes = ()

    @property
    def model(self):
        raise AssertionError("the language model was wanted")

    def understand(self, text, situation):
        return self.route(self.guess(text))

    def write(self, query):
        assert not self.study(query.summary.progress.procedure, self.notes)
        return super().write(query)


@cache
def responder():
    return WithoutLanguageModel(load_profile("test"))


class Desk(Rehearsal):
    """Each method returns what the agent then says, as one text."""

    def __init__(self, task, variants=(), tracker="belief", attention=None):
        self.procedure, self.now_s, self.events, self.calls = task.procedure, 100.0, [], []
        self._responder, self._notes = responder(), task.notes
        trust = (0.0,) * len(task.procedure.steps)
        self.run = Run(task, Tracking(tracker), trust, clock=self._clock, variants=variants)
        self.dialogue = Dialogue(self.procedure, self.run.state(), clock=self._clock, attention=attention)
        self.opening = self._text(self.start())

    def say(self, text, spoken=False):
        self._responder.notes = self._notes
        return self._text(super().say(text, spoken))

    def says(self, *texts):
        return " ".join(map(self.say, texts))

    def hear(self, text):
        return self.say(text, spoken=True)

    def do(self, *steps):
        return self._text(line for step in steps for line in Rehearsal.do(self, step))

    def wait(self, seconds):
        said = []
        for _ in range(round(seconds / 0.25)):
            self.now_s += 0.25
            said.append(self._tell(self.run.tick(self.now_s)))
        return " ".join(filter(None, said))

    def show(self, *script):
        said = []
        for seen in observations(self.procedure, script, self.now_s):
            self.now_s = seen.t_s
            said.append(self._tell(self.run.observe(seen) + self.run.tick(seen.t_s)))
        return " ".join(filter(None, said))

    def signal(self, topic, value, age_s=0.0, field="data", then_s=0.0):
        self.now_s += 0.01
        return f"{self._tell(self.run.signal(topic, field, value, age_s))} {self.wait(then_s)}".strip()

    @property
    def step(self):
        return self.run.state().in_hand

    @property
    def done(self):
        return {row.id: row.done for row in self.run.state().steps if row.done}

    def report(self):
        self._tell(self.run.stop())
        return [(r.step, r.basis.name.lower(), *filter(None, [r.value])) for r in self.run.outcome.report]

    def _tell(self, events):
        return self._text(self.follow(events))

    def _text(self, lines):
        lines = list(lines)
        self.events += [line for line in lines if isinstance(line, Event)]
        self.calls += [line for line in lines if isinstance(line, Trouble)]
        return " ".join(line.text for line in lines if isinstance(line, Say))
