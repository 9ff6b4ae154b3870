"""Calls for help, and several requests in one breath, through the live graph."""

from procagent_msgs.msg import Trouble
from procagent_msgs.srv import Acknowledge
from procagent_runtime.ros import names, qos
from tests.helpers.peer import graph
from tests.helpers.support import LEG


def test_other_nodes_see_a_call_and_the_person_is_told_once_one_has_acknowledged_it():
    with graph(task_model={}, agent={"autostart": "false"}) as peer:
        peer.start("lack_coffee_table")
        peer.heard("I am watching")
        peer.show(*LEG, ("", 10))
        peer.say("I've done three legs, how many are left?", "once more")
        peer.say("I cut my hand", "get help")
        peer.heard("The run is paused")
        calls = peer.hear(Trouble, names.TROUBLE, qos.TRANSCRIPT)  # a reader that comes late
        [call] = peer.wait(lambda: calls)
        assert (call.urgent, call.text, call.run_id, call.status) == (True, "I cut my hand", peer.run_id, call.RAISED)
        peer.wait(lambda: peer.states[-1].paused)
        peer.say("is somebody coming?", "Nobody has answered")
        assert peer.call(Acknowledge, names.ACKNOWLEDGE, id=call.id + 1).code == Acknowledge.Response.NO_SUCH_CALL
        assert peer.call(Acknowledge, names.ACKNOWLEDGE, id=call.id, by="First aid").code == Acknowledge.Response.OK
        peer.heard("First aid has seen your call")
        peer.wait(lambda: (calls[-1].id, calls[-1].status) == (call.id, Trouble.ACKNOWLEDGED))
