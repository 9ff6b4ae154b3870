"""What the person's last two utterances did to the run, so that "no wait" and "make that five" have their object."""

from collections.abc import Callable

from .effects import Act, Heard, Reply

SECOND_THOUGHTS_S, OVERHEARD_THOUGHTS_S = 30.0, 4.0  # later than this, "no wait" is asked about


class RecentActs:
    """`now` holds the acts of the utterance that is being dealt with, and `before` those of the one before."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._last_s = clock, 0.0
        self.now: list[Act | Reply] = []
        self.before: list[Act | Reply] = []

    def add(self, act: Act | Reply) -> None:
        self.now.append(act)
        self._last_s = self._clock()

    def begin_turn(self) -> None:
        self.before, self.now = self.now, []

    def forget(self) -> None:
        """They were refused, or the run has moved on by itself."""
        self.now = []

    def are_fresh(self, heard: Heard | None = None) -> bool:
        """Whether the last act is recent enough to be taken back unasked. In a room, anyone may say "never mind"."""
        limit_s = OVERHEARD_THOUGHTS_S if heard and heard.may_be_overheard else SECOND_THOUGHTS_S
        return self._clock() - self._last_s <= limit_s
