"""Thinning frames, and keeping the recent ones."""

from procagent_perception.frames import Frame, RecentFrames, Thinner


def test_thinning_goes_by_time_and_survives_a_loop():
    thinner = Thinner(3)
    assert sum(thinner.admits(i / 30) for _ in range(2) for i in range(300)) == 60


def test_the_verifier_gets_the_middle_third_quarter_and_last_frames():
    recent = RecentFrames()
    for i in range(500):
        recent.add(Frame(i / 10, None))
    assert [frame.t_s for frame in recent.window(40, 44)] == [42, 43, 44]
    assert recent.window(1, 5) == []
