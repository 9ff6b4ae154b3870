"""The proposer's time for a frame, when the scene moves and when it is still."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from procagent.offline.playback import proposer_task_of
from procagent_perception.encoders.loading import open_encoder
from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.proposer import Proposer
from procagent_runtime.models.catalog import load_model_spec

from .rig import Rig, Row, timed

BASELINE = "siglip-base"
STRETCH = 30  # frames


def proposer_frame(rig: Rig) -> Iterator[Row]:
    settings = rig.ours.proposer
    own = open_encoder(settings.few_shot, settings.threads, settings.int8)
    plain = open_encoder(load_model_spec(BASELINE), settings.threads, int8=False)
    pairs = [[timed(partial(one.embed, [f.pixels])) for one in (own, plain)] for f in rig.spread(1 + 5 * rig.repeats)]
    ours_s, plain_s = map(median, zip(*pairs[1:], strict=True))
    yield Row("proposer_frame", plain_s / ours_s, 3.0, f"{1000 * ours_s:.0f} ms against {1000 * plain_s:.0f} ms")


def still_scene(rig: Rig) -> Iterator[Row]:
    """Both have a camera's noise."""
    proposer, thinner = Proposer(proposer_task_of(rig.task), rig.ours.proposer), Thinner(rig.ours.proposer.fps)
    moving = [frame for frame in rig.frames[len(rig.frames) // 4 :] if thinner.admits(frame.t_s)][:STRETCH]
    proposer.propose(rig.frames[:1])
    moving_s, still_s = (
        sum(timed(partial(proposer.propose, [Frame(frame.t_s, rig.noisy(frame.pixels))])) for frame in scene)
        for scene in (moving, [Frame(frame.t_s, moving[0].pixels) for frame in moving])
    )
    yield Row("still_scene", still_s / moving_s, 0.2, f"{still_s:.2f} s against {moving_s:.2f} s", at_most=True)
