"""The console's HTTP server: the page's files, its socket and its routes, all behind a token."""

import secrets
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from procagent_runtime.host import console_token
from procagent_runtime.language import sentence
from procagent_runtime.models.profiles import ConsoleSettings

from .address import Address
from .api import REFUSALS, reply
from .history.routes import routes as history_routes
from .pages import Pages
from .station import Station
from .tasks.routes import routes as tasks_routes
from .tls import identity_for

LARGEST_MESSAGE = 4_000_000
FLUSH_S = 1.0
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "referrer-policy": "no-referrer",  # the address holds the token
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class AccessGuard:
    """ASGI middleware that refuses a request without the token, for another host or from another site.

    The token is the first part of every path. Unlike a cookie, that is not sent to other servers on this host.
    """

    def __init__(self, app: ASGIApp, tokens: Sequence[str], hosts: list[str] | None) -> None:
        self._app, self._tokens, self._hosts = app, [token.encode() for token in tokens], hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if not (refusal := self._refusal(scope)):
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> str:
        headers, given = Headers(scope=scope), scope["path"].removeprefix("/").partition("/")[0]
        host, scheme = headers.get("host", ""), "https" if scope["scheme"] in ("https", "wss") else "http"
        if not any(secrets.compare_digest(given.encode(errors="replace"), token) for token in self._tokens):
            return "Open the whole address that ProcAgent printed when it started."
        if self._hosts is not None and host.partition(":")[0] not in self._hosts:
            return f"Open it as {self._hosts[0]}."
        if headers.get("origin", f"{scheme}://{host}") != f"{scheme}://{host}":
            return "Pages of other sites may not use the console."
        return ""


class Server:
    """Serves the console on a thread of its own, from its construction until `close`."""

    def __init__(self, address: Address, settings: ConsoleSettings, pages: Pages, station: Station) -> None:
        token, self.identity, self._pages = console_token.choose(), identity_for(address, settings), pages
        operators = console_token.for_operators(token)
        files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
        routes = [
            WebSocketRoute(f"/{token}/socket", partial(pages.serve, operators_path=f"/{operators}/")),
            Mount(f"/{token}/api/tasks", routes=tasks_routes(station)),
            Mount(f"/{token}/api/history", routes=history_routes(station)),
            Mount(f"/{token}", files),
            # The operators' address has no routes but these.
            WebSocketRoute(f"/{operators}/socket", partial(pages.serve, operators_path=None)),
            Mount(f"/{operators}/api", reply({"error": sentence("console.operators_only")}, 403)),
            Mount(f"/{operators}", files),
        ]
        app = Starlette(routes=routes, exception_handlers=REFUSALS)
        config = uvicorn.Config(
            AccessGuard(app, (token, operators), None if self.identity else [address.host, "localhost"]),
            loop="asyncio",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws_max_size=LARGEST_MESSAGE,
            ws_ping_interval=5,
            ws_ping_timeout=10,
            ws_per_message_deflate=False,
        )
        config.load()
        config.ssl = self.identity.context() if self.identity else None
        listener = address.listen()
        scheme, port = "https" if self.identity else "http", listener.getsockname()[1]
        self.urls = [f"{scheme}://{host}:{port}/{token}/" for host in address.hosts()]
        self.operators_urls = [f"{scheme}://{host}:{port}/{operators}/" for host in address.hosts()]
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stops serving. The pages get the last of the run first, since they keep its report on show."""
        until_s = time.monotonic() + FLUSH_S
        while not self._pages.flushed and time.monotonic() < until_s:
            time.sleep(0.02)
        self._server.should_exit = self._server.force_exit = True
        self._thread.join(FLUSH_S)
