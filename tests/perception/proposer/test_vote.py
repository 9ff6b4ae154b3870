"""The paper's sliding-window vote."""

from procagent_perception.proposer.vote import WindowVote


def test_the_vote_is_the_papers_at_25_fps():
    vote = WindowVote(1.2)
    labels = [0] * 20 + [1] * 3 + [0] * 15 + [2] * 38
    votes = {i: cast for i, label in enumerate(labels) if (cast := vote.add(i / 25, label))}
    assert {i: cast.step for i, cast in votes.items()} == {30: 0, 45: 0, 60: 2, 75: 2}
    assert votes[30].share == 27 / 30
    assert vote.add(0.0, 1) is None
