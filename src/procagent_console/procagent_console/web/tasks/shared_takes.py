"""Which other tasks use a packet. Packets are the station's, so any task may be taught from one, or discard it."""

from collections import defaultdict

from procagent_console.web.api import Conflict
from procagent_console.web.station import Station
from procagent_runtime.io.text import listed

from .catalog import summary
from .drafts import labelled_takes
from .folders import Folders, keys_in
from .packets import packets_in
from .sources import About
from .teaching import TEACHING, work_under_way


def other_users(station: Station, folders: Folders) -> dict[str, list[Folders]]:
    """The other tasks that each packet was recorded for, is labelled in or is being taught to."""
    users: dict[str, list[Folders]] = defaultdict(list)
    packets = set(packets_in(station.captures))
    if not packets:
        return {}
    for other in (Folders(station.tasks, key) for key in keys_in(station.tasks) if key != folders.key):
        about = About.read(other)
        names = {*about.recorded, *labelled_takes(other)}
        if work_under_way(station, other) == TEACHING:
            names.update(about.last_ticked)
        for name in names & packets:
            users[name].append(other)
    return dict(users)


def names_of_users(station: Station, folders: Folders) -> dict[str, list[str]]:
    users = other_users(station, folders)
    names = {other: summary(station, other)["name"] for other in set().union(*users.values())}
    return {packet: [names[other] for other in others] for packet, others in users.items()}


def require_unused(station: Station, folders: Folders, name: str) -> None:
    busy = [other for other in other_users(station, folders).get(name, ()) if work_under_way(station, other)]
    if busy:
        names = listed([f"“{summary(station, other)['name']}”" for other in busy])
        raise Conflict(f"{names} uses that take, and is being taught or fitted now. Wait for that, or cancel it.")
