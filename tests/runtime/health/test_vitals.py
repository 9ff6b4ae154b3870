"""The figures that a node reports on /diagnostics."""

import pytest

from procagent_runtime.health.vitals import Vitals


def test_vitals_give_the_recent_rate_and_leave_out_a_lag_on_another_clock():
    now = [0.0]
    vitals = Vitals(lambda: now[0])
    for i in range(100):
        now[0] = i / 10
        vitals.frame(0.2)
    assert (vitals.read()["frame_rate_hz"], vitals.read()["lag_s"]) == pytest.approx((10, 0.2), rel=0.03)
    now[0] += 60
    assert vitals.read()["frame_rate_hz"] == 0
    vitals.frame(1e8)
    assert "lag_s" not in vitals.read()
