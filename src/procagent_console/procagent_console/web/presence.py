"""Which page lends which device, and when the person has gone. Closing a page that only watched changes nothing."""

import time
from collections.abc import Callable

from .protocol import Device

GRACE_S = 5.0  # for a reload, or a gap in the Wi-Fi


class Presence:
    """Tracks the pages that take part, by starting a capture or by lending a device.

    A page is one socket. Its tab is the same after a reload.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tabs: dict[int, str] = {}
        self._starter: str | None = None
        self._have_lent: set[str] = set()  # a reload switches a page's devices off, but it is still the person's
        self._gone: dict[str, float] = {}
        self.lenders: dict[Device, int] = {}

    @property
    def pages(self) -> int:
        return len(self._tabs)

    def connect(self, page: int, tab: str) -> None:
        self._tabs[page] = tab
        self._gone.pop(tab, None)

    def disconnect(self, page: int) -> None:
        tab = self._tabs.pop(page)
        took_part = page in self.lenders.values() or tab in (self._starter, *self._have_lent)
        if took_part and tab not in self._tabs.values():
            self._gone[tab] = self._clock()
        self.lenders = {device: lender for device, lender in self.lenders.items() if lender != page}

    def lend(self, page: int, device: Device, on: bool) -> None:
        """Switches a page's device on or off. The last page to offer a device takes over."""
        if on:
            self.lenders[device] = page
            self._have_lent.add(self._tabs[page])
        elif self.lenders.get(device) == page:
            del self.lenders[device]
            if page not in self.lenders.values():
                self._have_lent.discard(self._tabs[page])

    def started(self, page: int) -> None:
        """Records that this page started the capture."""
        self._starter = self._tabs[page]

    def work_ended(self) -> None:
        self._starter = None

    def has_left(self) -> bool:
        """True once, when the last page that took part has stayed away."""
        if not self._gone or self._clock() - max(self._gone.values()) < GRACE_S:
            return False
        self._have_lent -= self._gone.keys()
        self._gone.clear()
        return not self.lenders and {self._starter, *self._have_lent}.isdisjoint(self._tabs.values())
