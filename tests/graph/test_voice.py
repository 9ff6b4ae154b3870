"""Spoken conversations with the live nodes, through sounddevice, in a room where the agent hears itself."""

import time
from contextlib import contextmanager
from statistics import median

import numpy as np
import pytest
from std_msgs.msg import Bool

from procagent_agent.speech.audio import RATE
from procagent_agent.speech.recognizers import open_recognizer, vocabulary_of
from procagent_msgs.msg import ListenerStatus, SpeakerStatus, Utterance
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.models.profiles import load_profile
from procagent_runtime.ros import names, qos
from tests.helpers.peer import graph
from tests.helpers.room import noisy, open_room, spoken
from tests.helpers.support import FLIP, LEG

pytestmark = pytest.mark.realtime


class Conversation:
    def __init__(self, peer, room):
        self.peer, self.room = peer, room
        self.utterances = peer.hear(Utterance, names.UTTERANCE)
        self.said = peer.said
        self.speaker = peer.hear(SpeakerStatus, names.SPEAKER_STATUS, qos.LATCHED)
        self.listener = peer.hear(ListenerStatus, names.LISTENER_STATUS, qos.LATCHED)
        peer.wait(lambda: all(statuses and statuses[-1].status for statuses in (self.speaker, self.listener)))
        assert (self.speaker[-1].message, self.listener[-1].message) == ("", "")
        peer.start("lack_coffee_table")
        peer.heard("I am watching")
        peer.say("status", "You have done")  # which cuts the opening short
        self.quiet()

    def quiet(self):
        self.peer.wait(lambda: self.said and self.speaker[-1].finished_id >= self.said[-1].id)
        self.peer.linger(0.8)

    def ask(self, samples):
        """The reply as text and as sound, and the seconds of silence in the room between question and reply."""
        start, count = self.room.now, len(self.said)
        self.room.play(samples)
        self.peer.wait(lambda: len(self.said) > count, timeout_s=30)
        self.quiet()
        sound = self.room.since(start)
        loud = np.flatnonzero(np.abs(sound) > 0.02)
        own = np.flatnonzero(np.abs(samples) > 0.02)
        end = loud[0] + own[-1] - own[0]
        reply = loud[loud > end + RATE // 10][0]
        return self.said[-1].text, sound[reply - RATE // 10 :], (reply - end) / RATE


@contextmanager
def conversation(folder, listener, echo=True):
    (folder / "p.yaml").write_text(f"format: 1\nbase: test\nlistener: {listener}\n")
    nodes = {
        "task_model": {},
        "agent": {"autostart": "false"},
        "listener": {"profile": folder / "p.yaml"},
        "speaker": {},
    }
    with open_room(echo) as room, graph(room.env, **nodes) as peer:
        yield Conversation(peer, room)


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    with conversation(tmp_path_factory.mktemp("voice"), "{model: whisper-base-en}") as talk:
        yield talk


@pytest.fixture(scope="module")
def ears():
    return open_recognizer(load_profile("cpu").listener)


@pytest.mark.parametrize(
    ("voice", "snr_db", "question", "words"),
    [
        pytest.param(0, 10, "How many steps are left?", "steps are left", marks=pytest.mark.long),
        (1, 15, "What do I do next?", "next step"),
        pytest.param(2, 10, "Can I attach the shelf now?", "you still need", marks=pytest.mark.long),
    ],
)
def test_a_spoken_question_gets_a_spoken_answer(talk, voices, ears, voice, snr_db, question, words):
    text, sound, _ = talk.ask(noisy(spoken(voices[voice], question), snr_db))
    assert words in text and words in ears.recognise(sound).text.lower()


@pytest.mark.long
def test_a_state_answer_takes_little_more_than_recognition_and_synthesis(talk, voices, ears):
    ratios, vocabulary = [], vocabulary_of([step.title for step in talk.peer.procedure.steps])
    for i, question in enumerate(["What is the next step?", "Which step am I on?", "How much time is left?"]):
        samples = spoken(voices[1 + i % 2], question)
        text, _, waited_s = talk.ask(samples)
        started_s = time.perf_counter()
        ears.recognise(samples, vocabulary)
        heard_s = time.perf_counter()
        voices[0].say(next(sentences([text])))
        ratios.append(waited_s / (time.perf_counter() - started_s))
        print(f"{waited_s:.2f} s; alone, {heard_s - started_s:.2f} s and {time.perf_counter() - heard_s:.2f} s")
    print(f"median ratio {median(ratios):.2f}")
    assert median(ratios) < 2  # a shared machine is too noisy to hold it to the figure in docs/evaluate/speed.md


def test_neither_its_own_voice_nor_noise_changes_anything_but_a_spoken_answer_does(talk, voices):
    peer = talk.peer
    peer.say("pause", "Say resume")
    talk.quiet()
    peer.wait(lambda: peer.states[-1].paused)
    peer.say("resume", "watching again")
    heard = len(talk.utterances)
    peer.show(*LEG * 2, *FLIP)
    peer.heard("Is that right?")
    talk.quiet()
    asked, rng = peer.states[-1], np.random.default_rng(0)
    hammer = np.tile(rng.normal(size=RATE // 4) * np.exp(-np.arange(RATE // 4) / 400), 4)
    drill = np.sign(np.sin(np.cumsum(np.linspace(200, 900, RATE)) * 2 * np.pi / RATE))
    talk.room.play(0.3 * np.concatenate([hammer, drill, rng.normal(size=RATE)]))
    peer.linger(2)
    assert not [u.text for u in talk.utterances[heard:] if u.spoken and not u.indistinct]
    assert peer.states[-1] == asked and asked.question_id
    talk.quiet()
    talk.room.play(spoken(voices[1], "Yes, that's right."))
    peer.heard("Turn the table upside down again")


@pytest.mark.long
def test_with_push_to_talk_it_hears_only_while_the_button_is_held(tmp_path, voices):
    with conversation(tmp_path, "{push_to_talk: true}") as talk:
        button = talk.peer.node.create_publisher(Bool, names.TALK, qos.EVENTS)
        talk.room.play(spoken(voices[1], "What is the next step?"))
        talk.peer.wait(button.get_subscription_count)
        button.publish(Bool(data=True))
        talk.peer.wait(lambda: talk.listener[-1].status == ListenerStatus.HEARING)
        talk.room.play(spoken(voices[1], "How many steps are left?"))
        button.publish(Bool(data=False))
        talk.peer.heard("11 steps are left")
        assert sum(one.spoken for one in talk.utterances) == 1


def test_the_person_can_cut_in_and_a_lost_device_falls_back_to_text_until_it_is_plugged_in(tmp_path, voices):
    with conversation(tmp_path, "{barge_in: true}", echo=False) as talk:
        peer = talk.peer
        peer.say("help", "You can say next, skip")
        peer.wait(lambda: talk.speaker[-1].text.startswith("Ask me"))
        talk.room.play(spoken(voices[1], "How many steps are left?"))
        peer.heard("11 steps are left")
        assert not any("call someone" in status.text for status in talk.speaker) and not peer.events
        talk.room.unplug()
        peer.wait(lambda: sum("type instead" in m.text or "only write" in m.text for m in talk.said) == 2)
        peer.say("What is next?", "pick up a leg")
        talk.room.plug_in()
        peer.wait(lambda: sum(m.text in ("I can hear you now.", "I can speak now.") for m in talk.said) == 2)
        talk.quiet()
        talk.room.play(spoken(voices[1], "How many steps are left?"))
        peer.heard("11 steps are left")
        assert sum("type instead" in m.text or "only write" in m.text for m in talk.said) == 2
