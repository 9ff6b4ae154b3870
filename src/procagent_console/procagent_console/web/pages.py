"""The open pages of the web console, each on a WebSocket of its own.

A slow page gets the newest of each part and misses what came between, so it holds nobody up.
"""

import asyncio
import itertools
import json
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Protocol

from starlette.websockets import WebSocket, WebSocketDisconnect

from procagent_runtime.language import sentence

from .protocol import Picture, Request, Sound, is_for_operators, parse

MOST_PAGES, MOST_WAITING = 16, 50
MOST_EACH_SECOND = 20  # of a person's requests; pictures and sound are paced by being waited for
POLICY_VIOLATION, TRY_LATER = 1008, 1013


class PageHandler(Protocol):
    """What is told of each page's arrival, requests and departure: the console node."""

    def connect(self, page: int, tab: str) -> None: ...

    def receive(self, page: int, request: Request) -> None: ...

    def disconnect(self, page: int) -> None: ...


class Outbox:
    """What waits to be sent to one page: the newest of each part, and a bounded queue of other messages."""

    def __init__(self, parts: dict[str, str]) -> None:
        self.parts, self.queue = dict(parts), deque[str | bytes](maxlen=MOST_WAITING)
        self.filled, self._loop = asyncio.Event(), asyncio.get_running_loop()
        self.filled.set()

    def wake(self) -> None:
        self._loop.call_soon_threadsafe(self.filled.set)


class Pages:
    """Sends to the open pages, and passes their requests to the handler.

    `serve` runs on the server's loop. The rest may be called from any thread. `post` has a function called on the
    handler's thread.
    """

    def __init__(self, handler: PageHandler, post: Callable[[Callable[[], object]], None]) -> None:
        self._handler, self._post = handler, post
        self._lock, self._numbers = threading.Lock(), itertools.count(1)
        self._parts: dict[str, str] = {}
        self._outboxes: dict[int, Outbox] = {}
        self.is_capturing = False  # the handler keeps this up to date

    @property
    def flushed(self) -> bool:
        """Whether every page has been sent the newest of each part."""
        with self._lock:
            return not any(outbox.parts for outbox in self._outboxes.values())

    def show(self, part: str, content: object) -> None:
        """Sets one part of every page, those that open later included."""
        text = json.dumps({part: content})
        with self._lock:
            if self._parts.get(part) != text:
                self._parts[part] = text
                for outbox in self._outboxes.values():
                    outbox.parts[part] = text
                    outbox.wake()

    def send(self, page: int, content: dict[str, object] | bytes) -> None:
        """Queues a message for one page."""
        with self._lock:
            if outbox := self._outboxes.get(page):
                outbox.queue.append(content if isinstance(content, bytes) else json.dumps(content))
                outbox.wake()

    async def serve(self, socket: WebSocket, operators_path: str | None) -> None:
        """Serves one page until its socket closes. With no `operators_path` to tell it of, it is an operator's own."""
        await socket.accept()
        if len(self._outboxes) >= MOST_PAGES:
            await socket.close(TRY_LATER, f"{MOST_PAGES} pages are open already")
            return
        page = next(self._numbers)
        with self._lock:
            outbox = self._outboxes[page] = Outbox(self._parts)
        self.send(page, {"access": {"is_operator": operators_path is None, "operators_path": operators_path}})
        writer = asyncio.create_task(self._write(socket, outbox))
        try:
            await self._call(lambda: self._handler.connect(page, socket.query_params.get("tab", str(page))[:64]))
            await self._read(socket, page, operators_path is None)
        finally:
            writer.cancel()
            with self._lock:
                del self._outboxes[page]
            self._post(lambda: self._handler.disconnect(page))

    async def _read(self, socket: WebSocket, page: int, is_operator: bool) -> None:
        recent_s = deque[float](maxlen=MOST_EACH_SECOND)
        while (message := await socket.receive())["type"] == "websocket.receive":
            try:
                request = parse(message.get("text") or message.get("bytes") or b"")
            except ValueError:
                await socket.close(POLICY_VIOLATION, "this is not a request of the console's")
                return
            if not (isinstance(request, Picture | Sound) or request.type == "picture"):
                if len(recent_s) == MOST_EACH_SECOND and time.monotonic() - recent_s[0] < 1:
                    await socket.close(TRY_LATER, f"more than {MOST_EACH_SECOND} requests came in a second")
                    return
                recent_s.append(time.monotonic())
            if is_operator and not is_for_operators(request, self.is_capturing):
                self.send(page, {"refused": sentence("console.operators_only")})
            else:
                await self._call(partial(self._handler.receive, page, request))

    async def _write(self, socket: WebSocket, outbox: Outbox) -> None:
        # RuntimeError is what sending on a socket that has just closed raises.
        with suppress(WebSocketDisconnect, RuntimeError):
            while await outbox.filled.wait():
                outbox.filled.clear()
                with self._lock:
                    due, outbox.parts = [*outbox.parts.values(), *outbox.queue], {}
                    outbox.queue.clear()
                for data in due:
                    await (socket.send_bytes(data) if isinstance(data, bytes) else socket.send_text(data))

    async def _call(self, call: Callable[[], object]) -> None:
        """Calls the handler and waits for it, which keeps a page from piling work up."""
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()

        def run() -> None:
            call()
            done.set_result(None)

        self._post(run)
        await asyncio.wrap_future(done)
