"""The demo's scripted yes, which is given only while nobody is at a page."""

import subprocess
import sys

from std_msgs.msg import UInt32

from procagent_msgs.msg import Utterance
from procagent_runtime.ros import names, qos
from tests.helpers.peer import graph
from tests.helpers.support import FLIP, LEG

TERMINAL = """
from procagent_console.nodes.terminal import Report, TerminalNode, run_node
run_node(lambda: TerminalNode(Report("live", as_json=False), scripted_answer="yes"))
"""


def test_it_waits_while_a_page_is_open_and_is_marked_as_the_demos(tmp_path):
    with graph(task_model={}, agent={"autostart": "false"}) as peer, (tmp_path / "shown").open("w") as shown:
        command = [sys.executable, "-c", TERMINAL, "--ros-args", "-r", f"__ns:={peer.node.get_namespace()}"]
        peer.processes.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=shown))
        pages = peer.node.create_publisher(UInt32, names.OPEN_PAGES, qos.LATCHED)
        utterances = peer.hear(Utterance, names.UTTERANCE)
        pages.publish(UInt32(data=1))
        peer.wait(lambda: pages.get_subscription_count() and peer.candidates.get_subscription_count() == 2)
        peer.start("lack_side_table")
        peer.heard("I am watching")
        peer.show(*LEG, *FLIP, ("flip_table", 8))
        peer.wait(lambda: peer.states[-1].question_id)
        peer.linger(1)
        assert not utterances
        pages.publish(UInt32(data=0))
        while not utterances:
            assert peer.states[-1].question_id
            peer.show(("flip_table", 1))
            peer.linger(0.2)
    assert utterances[0].text == "yes" and "yes (scripted)" in (tmp_path / "shown").read_text()
