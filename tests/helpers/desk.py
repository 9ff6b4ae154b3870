"""The real engine and the real dialogue, joined with no ROS, on a clock that is moved by hand."""

from pathlib import Path

import yaml

from procagent_agent.dialogue.effects import Act, GiveValue, Heard, Reply, Say, Understand
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.routing.claims import Claim
from procagent_agent.routing.intents import Intent, Route
from procagent_agent.routing.rework import TakeBack
from procagent_agent.routing.timer_requests import SetTimer
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.refusal import Refused

from .support import observations

WORD = {"word": True}


def task_of(*steps, phases=None, **phase):
    """A task of format 3. A step is a mapping, whose title defaults to its id's words."""
    phases = phases or [{"id": "all", **phase, "steps": steps}]
    phases = [p | {"steps": [{"title": s["id"].replace("_", " "), **s} for s in p["steps"]]} for p in phases]
    text = yaml.safe_dump({"format": 3, "id": "sample", "name": "Sample", "phases": phases}, sort_keys=False)
    return Task(Path("task.yaml"), text, "", parse_procedure(text), Fit(), None)


class Desk:
    """Each method returns what the agent then says, as one text."""

    def __init__(self, task, variants=(), tracker="belief"):
        self.procedure, self.now_s, self.events = task.procedure, 100.0, []
        trust = (0.0,) * len(task.procedure.steps)
        self.run = Run(task, Tracking(tracker), trust, clock=lambda: self.now_s, variants=variants)
        self.dialogue = Dialogue(self.procedure, self.run.state(), clock=lambda: self.now_s)
        self.opening = self._apply(self.dialogue.start("")) + " " + self._tell(self.run.tick(self.now_s))

    def say(self, text, intent=None, spoken=False):
        """`intent` stands in for the router. A command's own name needs none."""
        self.now_s += 0.01
        effects = self.dialogue.on_utterance(Heard(text, self.now_s, spoken))
        if effects and isinstance(effects[-1], Understand):
            effects = self.dialogue.on_route(effects[-1].heard, Route(intent or Intent[text.upper()]))
        return self._apply(effects)

    def says(self, *texts):
        return " ".join(map(self.say, texts))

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
        self.events += events
        self.dialogue.context.countdowns = self.run.countdowns()
        effects = [effect for event in events for effect in self.dialogue.on_event(event)]
        return self._apply(effects + self.dialogue.on_state(self.run.state()))

    def _apply(self, effects):
        said = []
        for effect in effects:
            try:
                if isinstance(effect, Say):
                    said.append(effect.text)
                elif isinstance(effect, Act | Reply):
                    said.append(self._tell(self._act(effect)))
            except Refused as refusal:
                said.append(str(refusal))
        return " ".join(filter(None, said))

    def _act(self, effect):
        match effect:
            case Reply():
                return self.run.answer(effect.question_id, effect.yes)
            case Claim():
                return self.run.correct(effect.step, effect.count)
            case GiveValue():
                return self.run.give_value(effect.text, effect.step)
            case TakeBack():
                return self.run.take_back(effect.step, effect.times)
            case SetTimer():
                return self.run.set_timer(effect.seconds)
        return getattr(self.run, effect.intent.name.lower())()
