"""The rule for starting a node again."""

import signal

from procagent.bringup.respawn import Backoff


def test_a_node_is_started_again_unless_it_never_worked():
    now_s = [0.0]
    assert Backoff().wait_after(2) is None
    crashing = Backoff()
    assert [crashing.wait_after(1) is None for _ in range(3)] == [False, False, True]
    slow = Backoff(lambda: now_s[0])
    now_s[0] += 100
    assert slow.wait_after(2) is None
    backoff = Backoff(lambda: now_s[0])
    waits = [backoff.wait_after(status) for status in (-signal.SIGKILL, *[2] * 20)]
    assert waits == sorted(waits) and waits[0] < 1 and waits[-1] == 30
    now_s[0] += 100
    assert backoff.wait_after(1) < 1
