"""The verifier with the real vision model, on both back ends."""

from contextlib import closing

import pytest

from procagent.evaluation.scenarios.pictures import draw_scene
from procagent_perception.verifier.vision_language import Verifier
from tests.helpers.support import draw


@pytest.mark.parametrize("served", [False, True])
def test_the_verifier_tells_what_is_there_and_answers_a_question(request, profile, served):
    url = request.getfixturevalue("llama_server") if served else ""
    with closing(Verifier(profile.verifier.model_copy(update={"url": url}))) as verifier:
        frames = [draw("disc", t_s) for t_s in (0, 0.3, 0.6)]
        assert verifier.verify(frames, "a red circle") > 5 * verifier.verify(frames, "a dog on a beach")
        assert "blue" in verifier.describe(draw("square"), "What colour is the square?", "").lower()
        label = verifier.read(
            draw_scene("", "ACME\nMINT LEAF"), "Transcribe the text as BRAND | NAME.", (), ("BRAND", "NAME")
        )
        assert "|" in label and label.upper().replace("| ", "").endswith("ACME MINT LEAF")
