"""A service client that never blocks and always calls back."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

Then = Callable[[Any], object]
DISCOVERY_S = 5.0


class Requests:
    """A client of one service. The callback gets the response, or None if the service is absent or too late."""

    def __init__(self, node: Node, service_type: Any, name: str, deadline_s: float) -> None:
        self._client = node.create_client(service_type, name)
        self._deadline_s, self._settled_s = deadline_s, time.monotonic() + DISCOVERY_S
        self._held: list[tuple[Any, Then]] = []
        self._open: dict[Any, tuple[float, Then]] = {}
        node.create_timer(0.5, self._on_tick)

    @property
    def ready(self) -> bool:
        return bool(self._client.service_is_ready())

    def send(self, request: Any, then: Then) -> None:
        self._held.append((request, then))
        self._release()

    def _release(self) -> None:
        """Sends the held requests. They wait at first, because a new node may not have found the service yet."""
        while self._held and (self.ready or time.monotonic() > self._settled_s):
            request, then = self._held.pop(0)
            future = self._client.call_async(request)
            self._open[future] = (time.monotonic() + self._deadline_s, then)
            future.add_done_callback(self._on_done)

    def _on_done(self, future: Any) -> None:
        if future in self._open:
            self._open.pop(future)[1](future.result())

    def _on_tick(self) -> None:
        self._release()
        for future, (deadline, then) in list(self._open.items()):
            if time.monotonic() > deadline or not self.ready:
                del self._open[future]
                self._client.remove_pending_request(future)
                then(None)
