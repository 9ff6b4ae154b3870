"""A guide's pattern that backtracks without end."""

import time

from tests.helpers.guides import Replay


def test_a_guides_pattern_cannot_hang_a_run(caplog):
    replay, started_s = Replay({"steps.0.evidence.pattern": "(a|aa|.)+(a|a)+b"}), time.process_time()
    assert replay.see("a" * 200).checking.streak == 0 and time.process_time() - started_s < 2
    assert "takes too long" in caplog.text and replay.see("aab").checking.streak == 1
