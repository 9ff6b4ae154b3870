"""Replay through the installed nodes."""

import hashlib
import json

import pytest
import yaml
from std_msgs.msg import Empty

from procagent.evaluation.scenarios.manifest import load_scenario
from procagent.evaluation.scenarios.pictures import draw_scene
from procagent.evaluation.scenarios.player import Reply, ScenarioPlayer
from procagent_msgs.msg import TaskState, Turn, Utterance
from procagent_msgs.srv import Control, Describe, Observe, Read
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import encode_png
from procagent_runtime.ros import names
from tests.helpers.guides import OBSERVED, write_guide
from tests.helpers.peer import graph
from tests.helpers.support import film, json_lines, procagent, write_video

SHORT = {
    "steps.0.trigger.interval_s": 0.2,
    "steps.1.trigger.arguments.duration_s": 1,
    "steps.1.finish_on_complete": True,
}


def play_the_verifier(peer, answer):
    def read(_, response):
        response.answer, response.stamp = answer, peer.node.get_clock().now().to_msg()
        return response

    peer.node.create_service(Read, names.READ, read)
    peer.node.create_service(Describe, names.DESCRIBE, lambda _, response: response)
    peer.heard("Lamp Check is ready")


def test_two_participants_replay_a_pinned_guide_side_by_side(tmp_path):
    path = write_guide(tmp_path / "lamp.guide.yaml", SHORT | {"steps.1.trigger.arguments.duration_s": 5})
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    nodes = {"task_model": {"task": "lamp-check", "guides": tmp_path}, "agent": {"autostart": "false"}}
    with graph(**nodes) as ann, graph(**nodes) as bob:
        turns = ann.hear(Turn, names.TURNS)
        play_the_verifier(ann, "RED")
        play_the_verifier(bob, "BLUE")
        write_guide(path, {"task.status": "draft", "steps.0.messages.enter": "Edited."})
        ann.say("What is my status?", "inactive")
        assert ann.states[-1].status == TaskState.IDLE and not ann.events

        bob.say("Start replay", "Switch the lamp on.")
        ann.say("Start replay", "Switch the lamp on.")
        ann.heard("It is lit")
        ann.wait(lambda: ann.states[-1].values and json.loads(ann.states[-1].values).get("lit"))
        assert ann.wait(lambda: ann.procedures)[-1].sha256 == digest
        bob.say("next", "not complete")
        ann.say("next", "Wait for it.")
        assert ann.call(Control, names.SKIP, run_id="an earlier one").code != Control.Response.OK
        ann.heard("The lamp has passed.")
        bob.say("status", "current step: Light the lamp.")
        assert bob.call(Control, names.SKIP, visit=7).code == Control.Response.REFUSED

        turns.clear()
        for text in ("start replay", "skip", "status", "stop replay"):
            ann.utterances.publish(Utterance(text=text))
        ann.wait(lambda: turns and turns[-1].text == "stop replay")
        tools = [call.name.removeprefix("workflow__") for turn in turns[-4:] for call in turn.calls]
        assert tools == ["restart", "advance", "status", "reset"] and "Let it warm up" in turns[-2].reply

        left = bob.node.create_publisher(Empty, names.LEFT, 1)
        bob.wait(left.get_subscription_count)
        left.publish(Empty())
        bob.wait(lambda: bob.states[-1].status == TaskState.FINISHED)
        count = len(bob.speech)
        bob.utterances.publish(Utterance(text="status"))
        assert "inactive" in bob.wait(lambda: bob.speech[count:])[0].text


def test_the_agents_model_is_the_observer_of_a_step_with_no_commit(tmp_path):
    one_field = {"steps.0.writes": ["lit"], "steps.0.agent.prompt": "Always set lit to true."}
    path = write_guide(
        tmp_path / "lamp.guide.yaml", SHORT | OBSERVED | one_field | {"steps.0.evidence.pattern": "(?!)"}
    )
    with graph(task_model={"task": path}, agent={"autostart": "false"}) as peer:
        play_the_verifier(peer, "RED")
        peer.say("start replay", "Switch the lamp on.")
        peer.wait(lambda: peer.states and peer.states[-1].checking)
        asked = {"run_id": peer.states[-1].run_id, "step": "lamp", "observation": "RED", "values": "{}"}
        assert peer.call(Observe, names.OBSERVE, **asked, visit=0).code == Observe.Response.STALE
        response = peer.call(Observe, names.OBSERVE, **asked, visit=1)
        assert response.code == response.OK and set(json.loads(response.updates)) <= {"lit"}
        peer.wait(lambda: peer.states[-1].checking[0].answer == "RED")
        assert not peer.states[-1].checking[0].complete


def write_scenario(folder, *actions):
    write_guide(folder / "guides/lamp.guide.yaml", SHORT)
    (folder / "red.png").write_bytes(encode_png(draw_scene("red", "")))
    manifest = {"guides_dir": "guides", "guide": "Lamp Check", "scenes": {"blue": {"rectangle": "blue"}}}
    (folder / "m.yaml").write_text(yaml.safe_dump(manifest | {"actions": list(actions)}))
    return folder / "m.yaml"


def test_a_scenario_runs_through_the_real_models_and_writes_upstreams_outputs(tmp_path):
    manifest = write_scenario(
        tmp_path,
        {"action": "image", "scene": "blue"},
        {"action": "say", "text": "Start replay", "expect": "lamp on", "tools": ["workflow__restart"]},
        {"action": "observe", "answers": ["BLUE"]},
        {"action": "image", "path": "red.png"},
        {"action": "wait_speech", "expect": "It is lit"},
        {"action": "say", "text": "Next", "tools": ["workflow__advance"], "arguments": [{"skip": False}]},
        {"action": "wait_speech", "expect": "has passed"},
    )
    out = tmp_path / "out"
    *events, result = json_lines("eval", "scenario", manifest, "--output", out)
    assert (result["passed"], result["checks_passed"]) == (True, 5)
    assert result == json.loads((out / "result.json").read_text())
    assert result["guide_sha256"] == hashlib.sha256((out / "guide.yaml").read_bytes()).hexdigest()
    assert {event["kind"] for event in events} == {"user", "speech", "model", "vision", "image", "check"}
    assert {path.name for path in out.iterdir()} == {
        "guide.yaml",
        "manifest.json",
        "blue.png",
        "events.jsonl",
        "result.json",
    }
    again = procagent("eval", "scenario", manifest, "--output", out)
    assert again.returncode == 2 and "name a new folder" in again.stderr


def test_a_wrong_reply_is_recorded_and_a_wrong_visual_answer_aborts(tmp_path):
    class Stage:
        def say(self, text):
            play.on_reply(Reply("No.", ["workflow__advance"], [{"skip": True}]))
            play.on_answer("?", "NO", of_this_image=False)
            play.on_answer("?", "MAYBE", of_this_image=True)

    say = {"action": "say", "text": "Next"}
    manifest = write_scenario(
        tmp_path,
        say | {"expect": "no"},
        say | {"tools": []},
        say | {"tools": ["workflow__advance"], "arguments": [{"skip": False}]},
        say | {"arguments": [{}]},
        {"action": "observe", "answers": ["NO"]},
        say,
    )
    events = []
    play = ScenarioPlayer(load_scenario(manifest), "", tmp_path, events.append)
    play.on_speech("Ready.")
    assert not play.proceed(Stage())
    assert [event["passed"] for event in events if event["kind"] == "check"] == [False, False, False, True]
    assert "'MAYBE' is not one of" in events[-1]["message"] and not play.conclude()["passed"]


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"action": "image", "scene": "blu"}, "did you mean 'blue'"),
        ({"action": "image", "path": "m.yaml"}, "not an image"),
        ({"action": "observe", "answers": [False]}, "put it in quotes"),
        ({"action": "say"}, "'say' needs text"),
        ({"action": "wait_speech", "expect": "("}, "not a regular expression"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_line(tmp_path, action, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        load_scenario(write_scenario(tmp_path, action))


def test_a_manifest_may_be_json_with_tabs_and_escapes(tmp_path):
    data = yaml.safe_load(write_scenario(tmp_path, {"action": "say", "text": "Next \N{THUMBS UP SIGN}"}).read_text())
    (tmp_path / "m.json").write_text(json.dumps(data, indent="\t"))
    assert load_scenario(tmp_path / "m.json").manifest.actions[0].text == "Next \N{THUMBS UP SIGN}"


def test_track_follows_a_guide_on_a_recordings_own_clock(tmp_path):
    guide = write_guide(tmp_path / "a.guide.yaml", {"steps.1.trigger.arguments.duration_s": 3})
    still = film([("square", 1)])[0][1], film([("disc", 1)])[0][1]
    video = write_video(tmp_path / "v.mp4", [(i / 5, still[i >= 4]) for i in range(40)])
    lines = json_lines("track", guide, video)
    done = {line["step"]: line["t_s"] for line in lines if line["kind"] == "done"}
    assert done == pytest.approx({"lamp": 2, "warm": 5}, abs=0.5) and lines[-1]["missing"] == []
