"""The terminal's keyboard, whose lines become utterances."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from functools import partial

from rclpy.node import Node

from procagent_msgs.msg import Utterance
from procagent_runtime.io.text import printable
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.worker import Mailbox

SCRIPTED = "demo_script"  # the frame_id of an utterance that nobody said


class Keyboard:
    """Reads lines from standard input on a thread of its own.

    Publishes   dialogue/utterance
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._typed: deque[str] = deque(maxlen=100)
        self._utterances = node.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        threading.Thread(target=self._read, args=(Mailbox(node),), daemon=True).start()

    def lines(self) -> Iterator[str]:
        """Takes the lines that were typed, once a node other than this one listens."""
        while self._typed and self._utterances.get_subscription_count() > 1:
            if text := printable(self._typed.popleft()).strip():
                yield text

    def send(self, text: str, is_scripted: bool = False) -> None:
        message = Utterance(text=text)
        message.header.frame_id = SCRIPTED if is_scripted else ""
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._utterances.publish(message)

    def _read(self, mailbox: Mailbox) -> None:
        # Not sys.stdin: a thread that holds its lock can crash the interpreter's exit.
        pending = b""
        try:
            while data := os.read(0, 4096):
                *lines, pending = (pending + data).split(b"\n")
                for line in lines:
                    mailbox.post(partial(self._typed.append, line.decode("utf-8-sig", errors="replace")))
        except OSError:
            return
        mailbox.post(partial(self._typed.append, pending.decode("utf-8-sig", errors="replace")))
