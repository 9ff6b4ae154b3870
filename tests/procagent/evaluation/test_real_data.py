"""Floors on public data, to catch a regression. The figures themselves are in docs/."""

import pytest

from procagent.evaluation.study.offline_trial import Conditions
from tests.helpers.support import json_lines
from tools.ikea.trials import Player, means, whole_builds, with_cuts

pytestmark = pytest.mark.long


def test_trained_on_real_takes_it_follows_another_and_finds_its_skip(data, tmp_path):
    takes = [data / f"handwash/take_00{n}.mp4" for n in (2, 3, 4)]
    json_lines("train", "handwash", *takes, "--out", tmp_path, "--no-verify")
    lines = json_lines("track", tmp_path, data / "handwash/take_005.mp4", "--no-verify")
    assert "thumb_left" in lines[-1]["missing"]
    assert sum(row["basis"] == "seen" for row in lines[-1]["report"]) >= 8


def test_on_real_builds_the_belief_is_righter_and_quieter_than_the_vote(data):
    cases = with_cuts(whole_builds(data / "ikea_asm", ["p3d"])[::4])
    belief, vote = (means(Player(name, Conditions(user=False)).results(cases)) for name in ("ours", "paper"))
    assert belief["furthest_step"] > max(0.85, vote["furthest_step"] + 0.1)
    assert belief["false_alarms"] <= vote["false_alarms"] / 4
    assert belief["early_steps_caught"] > 0.75
