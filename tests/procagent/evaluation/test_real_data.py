"""Floors on public data, to catch a regression. The figures themselves are in docs/."""

from statistics import mean

import pytest

from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.trackers.belief.tuning import Tuning
from tests.helpers.support import json_lines
from tools.ikea.builds import load_builds
from tools.ikea.scoring import Setup, score

pytestmark = pytest.mark.long


def test_trained_on_real_takes_it_follows_another_and_finds_its_skip(data, tmp_path):
    takes = [data / f"handwash/take_00{n}.mp4" for n in (2, 3, 4)]
    json_lines("train", "handwash", *takes, "--out", tmp_path, "--no-verify")
    lines = json_lines("track", tmp_path, data / "handwash/take_005.mp4", "--no-verify")
    assert "thumb_left" in lines[-1]["missing"]
    assert sum(row["basis"] == "seen" for row in lines[-1]["report"]) >= 8


def test_on_real_builds_the_belief_is_righter_and_quieter_than_the_vote(data):
    builds = [build for build in load_builds(data / "ikea_asm") if build.is_test and build.is_orderly][::4]
    belief, vote = (
        [score(load_task(build.task), build, "p3d", Setup(Tracking(tracker), Tuning())) for build in builds]
        for tracker in ("belief", "vote")
    )
    assert mean(s.progress for s in belief) > max(0.85, mean(s.progress for s in vote) + 0.1)
    assert sum(s.false_alarms for s in belief) <= sum(s.false_alarms for s in vote) / 4
    assert mean(caught for s in belief for caught in s.caught) > 0.75
