"""The proposer with the real encoders."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from procagent.offline.inputs import proposer_task_of
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.frames import Frame
from procagent_perception.proposer.proposer import Proposer
from tests.helpers.support import ROOT, draw, write_shapes_task

SHAPES = ["disc", "square", "triangle", "idle"]


def best(proposer, drawn, start_s):
    """After three seconds of it."""
    frames = [Frame(t_s, drawn(t_s)) for t_s in np.arange(start_s, start_s + 2.95, 1 / 9)]
    proposals = [proposer.propose(frames[at : at + 3]) for at in range(0, len(frames), 3)]
    return SHAPES[np.argmax(proposals[-1].scores)]


@pytest.mark.patient
def test_zero_shot_works_from_the_descriptions_alone_within_a_crop_and_with_no_network(tmp_path):
    script = f"""
import socket
def refuse(*args, **kwargs): raise SystemExit("it tried the network")
socket.socket.connect = socket.getaddrinfo = refuse
from dataclasses import replace
import numpy as np
from procagent.offline.inputs import proposer_task_of
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.frames import Frame
from procagent_perception.proposer.proposer import Proposer
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.profiles import load_profile
from tests.helpers.support import draw
profile, task = load_profile("+paper"), proposer_task_of(load_task({str(write_shapes_task(tmp_path))!r}))
proposer = Proposer(replace(task, crop=(0.5, 0, 1, 1)), profile.proposer)
print(*(np.argmax(proposer.score(Frame(0, np.hstack([draw("disc"), draw(shape)])))) for shape in {SHAPES}))
open_chat(profile.verifier).close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 1 2 3\n", "")


def test_few_shot_knows_its_steps_and_calls_a_strange_scene_nothing(shapes, profile):
    proposer = Proposer(proposer_task_of(load_task(shapes.task)), profile.proposer)
    shown = ["idle", *SHAPES]
    assert [best(proposer, partial(draw, shape), 3 * i) for i, shape in enumerate(shown)] == shown
    random = np.random.default_rng(0)
    assert best(proposer, lambda _: random.integers(0, 255, (180, 320, 3), np.uint8), 15) == "idle"
    assert not proposer.is_familiar
