"""Numbers on a display, compared with a step's bounds."""

import pytest

from procagent_fsm.evidence.checker import acceptor
from tests.helpers.support import make_task


@pytest.mark.parametrize(
    ("limits", "holds", "fails"),
    [
        (
            {"at_least": "95 C"},
            [
                "95 C",
                "95.0°C",
                "100℃",
                "203 F",
                "96,5 degrees Celsius",
                "TARGET 80 C CURRENT 97 C",
                "12:30 98C",
                "96°C 5 min",
            ],
            [
                "94.9 C",
                "100 F",
                "100",
                "",
                "TARGET 100 C",
                "100 C (set)",
                "SET: 100C NOW: 20C",
                "-100 C",
                "96 C 40 C",
                "TARGET 100°C (212°F)",
                "100°C SET 40°C NOW",
                "42° 100°C",
                "KEEP-WARM 95 C",
                "SET_TEMP 100 C",
                "SET NOW 100 C",
            ],
        ),
        ({"at_least": "203 °F"}, ["95 C"], ["94 C", "203 g"]),
        ({"at_least": "1 kg", "at_most": "1300 g"}, ["1,250 g", "2.5 lb"], ["0,950 kg", "1.4 kg", "1000 ml"]),
        ({"at_most": 7}, ["pH 6.5"], ["7.1", "no reading"]),
        ({"at_least": "900 rpm"}, ["1200 RPM"], ["1200 Hz"]),
    ],
)
def test_code_compares_a_reading_in_any_unit_and_never_takes_a_setting(limits, holds, fails):
    evidence = make_task({"id": "a", "evidence": {"read": "it", **limits}}).procedure.steps[0].evidence
    assert [text for text in holds + fails if acceptor(evidence)(text)] == holds
