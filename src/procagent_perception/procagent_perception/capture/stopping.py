"""The wait between the end of a take and its seal, in which the last words are still being spoken or recognised."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .records import StopCommand

TRANSIT_S = 1.0  # for sound to come from a browser, and be taken for speech
SETTLE_S = 0.3  # an utterance and the listener's status are on different topics, so either may come first
LONGEST_WAIT_S = 25.0  # the longest utterance, and its recognition


@dataclass
class Stopping:
    """A take that has ended, and is not yet sealed. Its times in seconds are on the monotonic clock."""

    began_s: float
    ended_us: int
    command: StopCommand | None = None
    unstopped: str = ""  # what ended it, if nobody stopped it
    afterwards: list[Callable[[], object]] = field(default_factory=list)  # what came meanwhile, and is not the take's

    def includes(self, first_word_us: int) -> bool:
        """Whether speech that began then is the take's. A browser's sound is dated when it arrives."""
        return first_word_us <= self.ended_us + TRANSIT_S * 1e6

    def is_settled(self, now_s: float, quiet_since_s: float) -> bool:
        return now_s >= max(self.began_s + TRANSIT_S, quiet_since_s + SETTLE_S)

    def is_overdue(self, now_s: float) -> bool:
        return now_s >= self.began_s + LONGEST_WAIT_S
