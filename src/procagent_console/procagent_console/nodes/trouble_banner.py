"""The calls for help that the console's pages show until someone acknowledges them."""

from collections.abc import Callable

from procagent_console.web.pages import Pages
from procagent_msgs.msg import Trouble
from procagent_msgs.srv import Acknowledge
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import Requests

DEADLINE_S = 5.0


class TroubleBanner:
    """Keeps the open calls, even if the agent that raised them dies.

    Subscribes  dialogue/trouble
    Calls       dialogue/acknowledge
    """

    def __init__(self, node: BaseNode, pages: Pages) -> None:
        self._pages = pages
        self._open: dict[int, Trouble] = {}
        self._acknowledge = Requests(node, Acknowledge, names.ACKNOWLEDGE, DEADLINE_S)
        node.create_subscription(Trouble, names.TROUBLE, self._on_trouble, qos.TRANSCRIPT)

    def acknowledge(self, refuse: Callable[[str], object]) -> None:
        """Acknowledges every call that is shown."""
        shown = list(self._open)

        def on_response(response: Acknowledge.Response | None) -> None:
            if response is None:
                refuse(sentence("console.no_service"))
            else:
                self._close(shown)  # an agent that was started again no longer knows them

        self._acknowledge.send(Acknowledge.Request(), on_response)

    def _on_trouble(self, message: Trouble) -> None:
        self._open[message.id] = message
        self._close([] if message.status == Trouble.RAISED else [message.id])

    def _close(self, ids: list[int]) -> None:
        self._open = {number: call for number, call in self._open.items() if number not in ids}
        self._pages.show("trouble", [{"urgent": call.urgent, "text": call.text} for call in self._open.values()])
