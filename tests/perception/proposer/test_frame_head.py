"""The single-frame head's two forms of regression, on drawn points."""

import numpy as np
import pytest

from procagent_perception.proposer import frame_head


@pytest.mark.parametrize("demos", [1, 3])
def test_the_form_for_many_shots_gives_the_same_head(profile, monkeypatch, demos):
    dice, rows = np.random.default_rng(0), np.arange(120)
    classes, takes = rows % 4, rows * demos // len(rows)
    vectors = dice.normal(size=(4, 50))[classes] + dice.normal(size=(3, 50))[takes] + dice.normal(size=(120, 50))
    shots = frame_head.Shots(vectors.astype(np.float32), classes, takes, rows % 3 == 0)
    given = (shots, profile.proposer.few_shot, ("a", "b", "c"), (0, 0, 1, 1))
    dual = frame_head.fit_head(*given)
    monkeypatch.setattr(frame_head, "MANY_SHOTS", 100)
    monkeypatch.setattr(frame_head, "BLOCK", 16)
    primal = frame_head.fit_head(*given)
    assert np.allclose(primal.head.weights, dual.head.weights, atol=1e-2)
    assert np.allclose(primal.head.bias, dual.head.bias, atol=1e-2)
    assert primal.held_out is dual.held_out is None or np.allclose(primal.held_out, dual.held_out, atol=1e-3)
