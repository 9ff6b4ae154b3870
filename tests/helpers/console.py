"""The console's real server and page, with the test in the place of the console node."""

import queue
from contextlib import contextmanager
from types import SimpleNamespace

from procagent_console.web.address import Address
from procagent_console.web.pages import Pages
from procagent_console.web.server import Server
from procagent_console.web.station import Station
from procagent_runtime.models.profiles import ConsoleSettings

IDLE = {
    "name": "",
    "loading": [],
    "concerns": [],
    "has_talk_button": False,
    "devices": {},
    "tasks": [],
    "capture": None,
}


@contextmanager
def console(folder, **given):
    """`requests` has what the pages sent on their sockets, and `pages.show` sends them a part."""
    places = {name: folder / name for name in ("tasks", "captures", "records")}
    places["tasks"].mkdir(parents=True, exist_ok=True)
    station, requests = Station(**places | {"profile": "test"} | given), queue.Queue()

    def receive(_, request):
        if getattr(request, "type", "") not in ("picture", "tasks"):
            requests.put(request)

    def connect(page, _):
        pages.send(page, {"page": page})

    pages = Pages(SimpleNamespace(connect=connect, disconnect=id, receive=receive), lambda call: call())
    pages.show("station", IDLE)
    server = Server(Address(port=0), ConsoleSettings(), pages, station)
    try:
        yield SimpleNamespace(
            url=server.urls[0], operators_url=server.operators_urls[0], station=station, pages=pages, requests=requests
        )
    finally:
        server.close()
