"""The console's conversation, question and advice, from messages that come in awkward orders."""

from types import SimpleNamespace

import pytest

from procagent_console.nodes import scene_subscriber
from procagent_console.nodes.run_buttons import RunButtons
from procagent_console.web.protocol import Control
from procagent_msgs.msg import Mistake, Retraction, Speech, TaskState, Utterance
from procagent_runtime.ros import names
from procagent_runtime.ros.stamps import to_stamp


class Topics:
    """Stands in for a node, and delivers each message at once."""

    def __init__(self):
        self.callbacks, self.t_s = {}, 1000.0
        self.subscriber = scene_subscriber.SceneSubscriber(self, lambda: None, lambda: None)
        self.scene = self.subscriber.scene
        self.state()

    def create_subscription(self, _, topic, callback, qos):
        self.callbacks[topic] = callback

    def create_timer(self, _, callback):
        self.tick = callback

    def create_client(self, *_):
        return None

    def now_s(self):
        return self.t_s

    def state(self, **fields):
        self.callbacks[names.STATE](TaskState(run_id="run", status=TaskState.RUNNING, **fields))

    def send(self, topic, message, ago_s=0.0):
        message.header.stamp = to_stamp(self.t_s - ago_s)
        self.callbacks[topic](message)

    def ask(self, number, ago_s=0.0, kind=Speech.QUESTION):
        self.send(names.SPEECH, Speech(id=number, run_id="run", kind=kind, text=f"Line {number}"), ago_s)


@pytest.fixture
def topics():
    return Topics()


def test_a_reply_that_overtakes_the_question_is_shown_after_it(topics):
    topics.send(names.SPEECH, Speech(id=1, text="Now the lid."), 5)
    topics.send(names.SPEECH, Speech(id=2, text="Two are left."))
    topics.send(names.UTTERANCE, Utterance(text="How many?"), 0.01)
    topics.callbacks[names.UTTERANCE](Utterance(text="With no stamp"))
    assert [line.text for line in topics.scene.lines] == ["Now the lid.", "How many?", "Two are left.", "With no stamp"]


def test_a_question_is_shown_only_while_it_can_be_answered(topics, monkeypatch):
    topics.callbacks[names.RETRACTIONS](Retraction(ids=[1]))
    topics.ask(1)
    assert topics.scene.question is None
    topics.ask(2, ago_s=300)
    assert topics.scene.question is None
    topics.ask(3)
    assert topics.scene.question.id == 3
    later_s = scene_subscriber.time.monotonic() + 31
    monkeypatch.setattr(scene_subscriber, "time", SimpleNamespace(monotonic=lambda: later_s))
    topics.tick()
    assert topics.scene.question is None
    topics.state(question_id=1)
    assert topics.scene.question is None  # the task model's has not been put into words yet
    topics.ask(4, ago_s=300)
    assert topics.scene.question.id == 4
    topics.state()
    assert topics.scene.question is None


def test_advice_stays_until_the_mistake_is_put_right(topics):
    topics.state(mistakes=[Mistake(missing=["a"])])
    topics.ask(1, kind=Speech.GUIDANCE)
    topics.callbacks[names.RETRACTIONS](Retraction(ids=[1]))  # they asked something else
    assert topics.scene.advice.text == "Line 1"
    topics.state(mistakes=[Mistake(missing=["a"], put_right=True)])
    assert topics.scene.advice is None


def test_a_press_counts_once_and_an_answer_only_for_the_question_that_was_shown(topics):
    said, refused = [], []
    buttons = RunButtons(topics, topics.scene, said.append)
    topics.ask(2)
    for control, question in (("done", ""), ("done", ""), ("pause", ""), ("resume", ""), ("no", "1"), ("yes", "2")):
        buttons.press(Control(type="control", control=control, question=question), refused.append)
    assert said == ["Done", "Pause", "Yes"] and refused == ["That question is no longer open."]
