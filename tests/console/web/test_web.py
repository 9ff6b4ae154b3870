"""The console's server, over real sockets on loopback."""

import http.client
import json
import queue
import socket
import ssl
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from procagent_console.web import presence, server, tls
from procagent_console.web.address import Address
from procagent_console.web.pages import Pages
from procagent_console.web.protocol import Say, Sound
from procagent_console.web.station import Station
from procagent_runtime.errors import InputError
from procagent_runtime.host import console_token
from procagent_runtime.models.profiles import ConsoleSettings
from tests.conftest import free_port
from tests.helpers.support import procagent


def serve(settings):
    requests = queue.Queue()
    handler = SimpleNamespace(connect=lambda *_: None, disconnect=lambda _: None, receive=lambda _, r: requests.put(r))
    pages = Pages(handler, lambda call: call())
    running = server.Server(Address(port=0), settings, pages, Station(*[Path("/nonexistent")] * 3))
    operators = urlsplit(running.operators_urls[0]).path
    return SimpleNamespace(
        url=urlsplit(running.urls[0]), operators=operators, pages=pages, requests=requests, close=running.close
    )


@pytest.fixture(scope="module")
def site():
    yield (site := serve(ConsoleSettings()))
    site.close()


def get(site, path, **headers):
    link = http.client.HTTPConnection(site.url.netloc, timeout=10)
    link.request("GET", path, headers=headers)
    response = link.getresponse()
    response.read()
    link.close()
    return response


def open_socket(site, path=None, **options):
    return connect(f"ws://{site.url.netloc}{path or site.url.path}socket", proxy=None, **options)


def test_every_file_and_the_socket_need_the_token(site):
    files = ["", *(path.name for path in Path(server.__file__).with_name("static").glob("*.*"))]
    assert site.url.hostname == "127.0.0.1" and len(files) > 5
    for name in files:
        assert get(site, site.url.path + name).status == 200
        assert {get(site, wrong + name).status for wrong in ("/", site.url.path[:-2] + "/", "/%C3%A4/")} == {403}
    assert get(site, site.url.path + "../server.py").status == 404
    assert get(site, site.url.path).headers["referrer-policy"] == "no-referrer"
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(site, "/")


def test_another_site_is_refused_even_with_the_token(site):
    for origin in ("http://example.invalid", "http://127.0.0.1:1", "null"):
        assert get(site, site.url.path, Origin=origin).status == 403
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(site, origin=origin)
    assert get(site, site.url.path, Host="example.invalid").status == 403
    assert get(site, site.url.path, Host="localhost:9000").status == 200  # as through an ssh tunnel


def test_a_late_page_gets_the_newest_of_each_part_and_is_heard(site):
    for number in range(3):
        site.pages.show("run", number)
    with open_socket(site, origin=f"http://{site.url.netloc}") as page:
        assert json.loads(page.recv(10)) == {"run": 2}
        page.send(json.dumps({"type": "say", "text": "Tür"}))
        page.send(bytes(Sound(48000, b"\1\0")))
        assert [site.requests.get(timeout=10) for _ in range(2)] == [Say(type="say", text="Tür"), Sound(48000, b"\1\0")]


def test_the_operators_address_runs_tasks_and_nothing_else(site):
    site.pages.show("run", 2)
    assert get(site, site.operators).status == 200 and site.url.path.strip("/") not in site.operators
    for path in ("api/tasks/", "api/history/runs", "api/", f"..{site.url.path[:-2]}/api/tasks/"):
        assert get(site, site.operators + path).status in (403, 404)
    assert get(site, site.operators + "api/tasks/").status == 403
    with open_socket(site, site.operators) as page:
        for request in ({"type": "start_capture"}, {"type": "say", "text": "Start capture."}, {"type": "stop"}):
            page.send(json.dumps(request))
        assert site.requests.get(timeout=10).type == "stop"
        site.pages.is_capturing = True
        page.send(json.dumps({"type": "lend", "device": "camera", "on": True}))
        heard = [json.loads(page.recv(10)) for _ in range(5)]
        site.pages.is_capturing = False
    assert heard[1:] == [
        {"access": {"is_operator": True, "operators_path": None}},
        *[{"refused": "This address only runs tasks."}] * 3,
    ]


@pytest.mark.parametrize(
    "nonsense",
    ["{", '{"type": "run"}', json.dumps({"type": "say", "text": "x" * 501}), b"\2", b"\1" * 5_000_000],
    ids=len,
)
def test_nonsense_closes_that_socket_and_reaches_nothing(site, nonsense):
    with open_socket(site) as page, pytest.raises(ConnectionClosed):
        page.send(nonsense)
        while True:
            page.recv(10)
    assert site.requests.empty() and get(site, site.url.path).status == 200


@pytest.mark.parametrize("sent", [{"type": "say", "text": "next"}, {"type": "start_capture"}])
def test_a_flood_of_requests_closes_that_socket_with_the_cause(sent):
    site = serve(ConsoleSettings())
    with open_socket(site) as link, pytest.raises(ConnectionClosed, match="more than 20 requests"):
        for _ in range(30):
            link.send(json.dumps(sent))
        while True:
            link.recv(10)
    site.close()
    assert site.requests.qsize() == 20


def test_a_certificate_is_made_once_kept_private_and_served(tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_CACHE", str(tmp_path))
    address = Address.parse("192.0.2.7:8740")
    identity = tls.identity_for(address, ConsoleSettings())
    assert identity.fingerprint == tls.identity_for(address, ConsoleSettings()).fingerprint
    assert identity.key.stat().st_mode & 0o077 == 0 and tls.identity_for(Address(), ConsoleSettings()) is None
    site = serve(ConsoleSettings(certificate=str(identity.certificate)))
    trusting = ssl.create_default_context(cafile=identity.certificate)
    with trusting.wrap_socket(
        socket.create_connection(("127.0.0.1", site.url.port)), server_hostname="192.0.2.7"
    ) as link:
        assert site.url.scheme == "https" and link.version()
    site.close()
    (tmp_path / "torn.pem").write_text("-----BEGIN")
    with pytest.raises(InputError, match="matching PEM pair"):
        tls.Identity(tmp_path / "torn.pem", identity.key).context()


def test_a_second_console_comes_back_to_its_port(monkeypatch):
    monkeypatch.setattr("procagent_console.web.address.USUAL_PORTS", ports := [free_port(), free_port()])
    with Address().listen():
        for _ in range(2):
            with Address().listen() as second:
                assert second.getsockname()[1] == ports[1]


def test_bad_addresses_and_tokens_are_named_before_anything_starts(site, monkeypatch):
    assert [Address.parse(text).is_loopback for text in ("", "9000", "localhost", "LAN:9000")] == [True] * 3 + [False]
    for text in ("on", "99999", "lan:x"):
        with pytest.raises(InputError, match="lan:PORT"):
            Address.parse(text)
    with pytest.raises(InputError, match="already in use"):
        Address(port=site.url.port).listen()
    done = procagent("run", "tea_making", "--camera", "browser", "--console", "off")
    assert done.returncode == 2 and "need the console" in done.stderr
    monkeypatch.setenv("PROCAGENT_CONSOLE_TOKEN", "short")
    with pytest.raises(InputError, match="at least 16"):
        console_token.choose()


def test_only_a_page_that_took_part_and_stays_away_counts_as_leaving():
    now = [0.0]
    people = presence.Presence(lambda: now[0])

    def left_after_a_while():
        now[0] += presence.GRACE_S
        return people.has_left()

    for page, tab in enumerate(("watcher", "phone", "tablet"), 1):
        people.connect(page, tab)
    people.started(2)
    people.disconnect(1)
    assert not left_after_a_while()
    people.disconnect(2)
    assert not people.has_left()
    people.connect(4, "phone")  # a reload
    assert not left_after_a_while()
    people.lend(3, "camera", True)
    people.disconnect(4)
    assert not left_after_a_while()
    people.disconnect(3)
    assert left_after_a_while() and not left_after_a_while() and not people.lenders
    people.connect(11, "reloads")
    people.lend(11, "camera", True)
    people.disconnect(11)
    people.connect(12, "reloads")
    assert not left_after_a_while()
    people.disconnect(12)
    assert left_after_a_while()
