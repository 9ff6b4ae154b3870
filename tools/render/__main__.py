"""Renders one take of a LACK side table as a video, with its step file beside it."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from .choreography import FPS, perform
from .output import mark_as_rendered, write_rendered
from .scene import Scene


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.render", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.mp4")
    parser.add_argument("--seed", type=int, required=True, help="picks the timing, camera, colours and light")
    parser.add_argument("--flip-after", type=int, choices=(1, 2, 3), help="flip too early, after this many legs")
    args = parser.parse_args()
    if args.seed < 0 or args.out.suffix != ".mp4":
        parser.error("the output must end in .mp4 and the seed must not be negative")

    cv2.setNumThreads(1)  # The patches are too small to gain from threads.
    motion, look = np.random.default_rng(args.seed).spawn(2)
    take, scene = perform(motion, args.flip_after), Scene(look, args.seed)
    images = (mark_as_rendered(scene.draw(pose)) for pose in take.poses)
    labels = ((start / FPS, end / FPS, step) for start, end, step in take.labels)
    # The rate cap keeps the longest take under 1.5 MB.
    write_rendered(args.out, images, FPS, {"crf": "21", "maxrate": "155k", "bufsize": "600k", "g": "120"}, labels)


if __name__ == "__main__":
    main()
