"""Chooses a picture of each step, for the console to show beside its title."""

from collections import defaultdict

from procagent.offline.inputs import recorded_frames
from procagent_fsm.model.procedure import Procedure
from procagent_perception.proposer.proposer import cropped
from procagent_runtime.io.images import encode_jpeg, fit_within
from procagent_runtime.models.profiles import Profile

from .demonstrations import Demonstration

SIDE = 480


def choose_references(procedure: Procedure, demos: list[Demonstration], profile: Profile) -> dict[str, bytes]:
    """JPEGs by step id, each from the middle of the step's longest stretch in the first recording that has it."""
    pictures: dict[str, bytes] = {}
    for demo in demos:
        spans: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for stretch in demo.stretches:
            spans[procedure.ids[stretch.step]].append((stretch.end_s - stretch.start_s, stretch.start_s))
        wanted = {step: max(found)[1] + max(found)[0] / 2 for step, found in spans.items() if step not in pictures}
        for frame in recorded_frames(demo.source, profile) if demo.source and wanted else ():
            for step in (step for step, t_s in wanted.items() if t_s <= frame.t_s and step not in pictures):
                pictures[step] = encode_jpeg(fit_within(cropped(frame.pixels, procedure.watching.crop), SIDE), 80)
            if wanted.keys() <= pictures.keys():
                break
    return pictures
