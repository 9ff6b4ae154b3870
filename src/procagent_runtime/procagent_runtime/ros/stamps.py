"""Converts the stamps of messages to the seconds that cores count in, and back."""

from builtin_interfaces.msg import Time


def to_seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def to_stamp(t_s: float) -> Time:
    # A float holds today's time to a quarter of a microsecond, so finer digits would be noise.
    sec, micros = divmod(round(t_s * 1e6), 1_000_000)
    return Time(sec=sec, nanosec=micros * 1000)
