"""A live run that starts before the large models are there."""

from procagent_msgs.msg import Reading, Utterance
from procagent_msgs.srv import Describe
from procagent_runtime.ros import names, qos
from tests.helpers.peer import graph
from tests.helpers.support import task_text


def write_task(folder):
    steps = ({"id": name, "evidence": {"word": True}, "how": "Hold the disc up to the light."} for name in ("a", "b"))
    (folder / "task.yaml").write_text(task_text(*steps, format=3))
    return folder


def test_a_task_starts_and_quotes_while_the_verifier_loads_and_a_look_waits_for_it(tmp_path):
    def describe(_, response):
        response.answer = "It is red."
        return response

    with graph(task_model={"task": write_task(tmp_path)}, agent={}) as peer:
        peer.node.create_publisher(Reading, names.READINGS, qos.EVENTS)  # as a verifier does before it has loaded
        peer.heard("Now do a")
        peer.say("How do I hold the disc?", "up to the light")
        peer.utterances.publish(Utterance(text="What colour is this?"))
        peer.heard("Hold on, let me look")
        peer.node.create_service(Describe, names.DESCRIBE, describe)
        peer.heard("It is red")


def test_without_the_large_models_it_says_what_it_cannot_do_yet(tmp_path):
    agent = {"large_models": "false", "has_verifier": "false"}
    with graph(task_model={"task": write_task(tmp_path)}, agent=agent) as peer:
        peer.heard("My vision model is not installed yet")
        peer.say("What colour is this?", "I cannot look right now: my vision model is not installed yet")
        peer.say("How many steps are left?", "2 steps are left")
