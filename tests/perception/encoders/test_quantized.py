"""The 8-bit encoder, with a real model."""

from procagent_perception.encoders.loading import open_encoder
from tests.helpers.support import draw


def test_the_8_bit_encoder_agrees_with_torch(profile):
    images = [draw(shape) for shape in ("disc", "square")]
    small, plain = (open_encoder(profile.proposer.few_shot, 1, int8).embed(images) for int8 in (True, False))
    assert (small * plain).sum(axis=1).min() > 0.98 > small[0] @ plain[1]
