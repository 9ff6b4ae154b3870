"""Fine-tuning, with a real model."""

import numpy as np
import pytest

from procagent.offline.inputs import proposer_task_of
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.frames import Frame
from procagent_perception.proposer.head import Head
from procagent_perception.proposer.proposer import Proposer
from tests.helpers.support import draw, json_lines


@pytest.mark.long
def test_fine_tuning_teaches_the_encoder_descriptions_that_it_would_not_match(shapes, profile, tmp_path):
    text = (shapes.untrained / "task.yaml").read_text()
    (tmp_path / "task.yaml").write_text(
        text.replace("a red circle", "step one").replace("a blue square", "a red circle")
    )
    json_lines(
        "train", tmp_path, shapes.takes[0], "--finetune", "--shots", 1, "--no-verify", "--out", tmp_path / "tuned"
    )
    task = load_task(str(tmp_path / "tuned"))
    proposer = Proposer(proposer_task_of(task), profile.proposer)
    for step, shape in enumerate(("disc", "square", "triangle")):
        proposer.restart()
        assert np.argmax(proposer.propose([Frame(i / 9, draw(shape, i / 9)) for i in range(3)]).scores) == step
    assert all(name.startswith("visual.") for name in Head.read(task.weights).tuned)
