"""A small guide to vary, and a replay of it whose clock is ticked by hand."""

import copy
from pathlib import Path

import yaml

from procagent_agent.dialogue.effects import Command, Heard, Say, Understand
from procagent_agent.dialogue.guide_dialogue import GuideDialogue
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.observations import Commit, VisualAnswer
from procagent_fsm.model.refusal import Refused

GUIDE = yaml.safe_load("""
schema_version: 1
task:
  {id: lamp-check, name: Lamp Check, version: 2, status: approved, start_step: lamp,
   foreground_prompt: The lamp gets hot., complete_message: The lamp has passed.}
state:
  lit: {type: boolean, description: The lamp is red., initial: false}
  warm: {type: boolean, description: It has warmed up., initial: false}
  seconds: {type: integer, description: The warm-up time.}
  ask: {type: string, description: A question.}
  watts: {type: number, description: The lamp's power.}
steps:
  - id: lamp
    title: Light the lamp
    writes: [lit, seconds, ask, watts]
    trigger:
      function: current_view
      interval_s: 1
      arguments: {question: 'What colour is the shape? Answer only RED or BLUE.'}
    evidence: {pattern: RED, consecutive: 2, commit: {lit: true}}
    voice: {prompt: The switch is under the shade., tools: [current_view]}
    complete_when: {lit: true}
    next: warm
    messages: {enter: Switch the lamp on., complete: It is lit. Say next., skip: The lamp is not checked.}
  - id: warm
    title: Let it warm up
    reads: [seconds, ask]
    writes: [warm]
    trigger: {function: clock__timer, interval_s: 0.2, arguments: {duration_s: 10}, result_field: expired}
    evidence: {pattern: 'true', consecutive: 1, commit: {warm: true}}
    voice: {prompt: Do not touch it., tools: [clock__timer, clock__now]}
    complete_when: {warm: true}
    next: null
    messages: {enter: Wait for it., complete: It is warm., skip: No waiting.}
""")
ABSENT = object()
OBSERVED = {
    "steps.0.evidence.commit": ABSENT,
    "steps.0.agent": {"prompt": "Set lit to true if the observation is RED."},
}


def guide_text(changes=None):
    """`changes` maps dotted paths to new values."""
    data = copy.deepcopy(GUIDE)
    for path, value in (changes or {}).items():
        *parents, last = (int(part) if part.isdigit() else part for part in path.split("."))
        node = data
        for part in parents:
            node = node[part]
        if value is ABSENT:
            del node[last]
        else:
            node[last] = copy.deepcopy(value)
    return yaml.safe_dump(data, sort_keys=False)


def write_guide(path, changes=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(guide_text(changes))
    return path


def make_guide(changes=None):
    text = guide_text(changes)
    return Task(Path("lamp.guide.yaml"), text, "", parse_procedure(text), Fit(), None)


class Replay:
    """The engine and the dialogue together. The test plays the models."""

    def __init__(self, task=None, router=None):
        self.task, self.router = task if isinstance(task, Task) else make_guide(task), router
        self.now_s, self.frame_s, self.events, self.effects = 0.0, 0.0, [], []
        self.start()

    def start(self):
        trust = (0.0,) * len(self.task.procedure.steps)
        self.run = Run(self.task, Tracking(), trust, clock=lambda: self.now_s)
        self.events += self.run.tick(0.0)
        self.dialogue = GuideDialogue(self.task.procedure, self.run.state(), True, lambda: self.now_s)
        self.effects += self.dialogue.start("")

    @property
    def checking(self):
        return self.run.state().checking

    @property
    def values(self):
        return dict(self.run.state().values)

    @property
    def said(self):
        return [effect.text for effect in self.effects if isinstance(effect, Say)]

    def take(self, events):
        self.events += events
        for event in events:
            self.effects += self.dialogue.on_event(event)
        self.effects += self.dialogue.on_state(self.run.state())
        return self

    def wait(self, seconds):
        self.now_s += seconds
        return self.take(self.run.tick(1000 + self.now_s))

    def see(self, *answers, track=0, frame_s=None):
        """None is no picture."""
        for answer in answers:
            self.wait(0 if self.run.request else 3)
            self.frame_s = self.frame_s + 1 if frame_s is None else frame_s
            visual_answer = None if answer is None else VisualAnswer(answer, track, self.frame_s)
            self.take(self.run.looked(self.run.request, visual_answer))
        return self

    def commit(self, message="", **updates):
        return self.take(self.run.judged(self.run.request, Commit(updates, message)))

    def do(self, control):
        return self.take(getattr(self.run, control)())

    def say(self, text, **how):
        """The effects of the utterance. Commands are carried out as the nodes would."""
        start = len(self.effects)
        self.now_s += 0.01
        waiting = self.dialogue.on_utterance(Heard(text, **{"began_s": self.now_s} | how))
        while waiting:
            self.effects.append(effect := waiting.pop(0))
            if isinstance(effect, Understand):
                waiting += self.dialogue.on_route(effect.heard, self.router.guess(text).route())
            elif isinstance(effect, Command):
                try:
                    name = effect.intent.name.lower()
                    self.start() if self.run.outcome else self.do({"stop": "end"}.get(name, name))
                except Refused as refusal:
                    waiting += self.dialogue.notify(str(refusal))
        return self.effects[start:]

    def reply(self, text, **how):
        return " ".join(effect.text for effect in self.say(text, **how) if isinstance(effect, Say))
