"""The address on which the console listens."""

import ipaddress
import os
import socket
from contextlib import suppress
from dataclasses import dataclass

import psutil

from procagent_runtime.errors import InputError

# In order, so that a console that is started again comes back to where its open pages look for it.
USUAL_PORTS = range(8740, 8760)
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
FORMS = "off, PORT, lan, lan:PORT or ADDRESS:PORT"


@dataclass(frozen=True)
class Address:
    """A host and a port, as `--console` gives them."""

    host: str = LOOPBACK
    port: int | None = None  # None: the first usual one that is free, or else any

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip().lower()
        host, _, port = ("", "", text) if text.isdecimal() else text.partition(":")
        host = {"": LOOPBACK, "localhost": LOOPBACK, "lan": EVERYWHERE}.get(host, host)
        try:
            ipaddress.IPv4Address(host)
            if port and not 0 <= int(port) < 65536:
                raise ValueError
        except ValueError:
            raise InputError(f"the console's address is '{text}'; give {FORMS}") from None
        return cls(host, int(port) if port else None)

    @property
    def is_loopback(self) -> bool:
        return ipaddress.IPv4Address(self.host).is_loopback

    def hosts(self) -> list[str]:
        """The addresses by which a browser can reach it."""
        if self.host != EVERYWHERE:
            return [self.host]
        found = {a.address for card in psutil.net_if_addrs().values() for a in card if a.family == socket.AF_INET}
        return sorted(found - {LOOPBACK}) or [LOOPBACK]

    def listen(self) -> socket.socket:
        """A listening socket on this address."""
        *earlier, last = (*USUAL_PORTS, 0) if self.port is None else (self.port,)
        for port in earlier:
            with suppress(OSError):
                return socket.create_server((self.host, port))
        try:
            return socket.create_server((self.host, last))
        except OSError as error:
            place = f"{self.host}:{last}" if last else self.host
            raise InputError(f"the console cannot listen on {place}: {os.strerror(error.errno or 0)}") from None
