"""Reading displays by text recognition, and when the vision model is asked instead."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from procagent.evaluation.benchmarks.displays import outcome
from procagent.evaluation.benchmarks.drawn_displays import draw_display
from procagent.evaluation.scenarios.pictures import draw_scene
from procagent_perception.verifier.displays import DisplayReader
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.language import prompt


@pytest.fixture(scope="module")
def reader():
    return DisplayReader(threads=1)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(1, id="large dots"),
        pytest.param(2, id="segments with a gap before the 1"),
        pytest.param(22, id="a minus sign far from its segments"),
        pytest.param(35, id="under a name that ends in a digit"),
    ],
)
def test_a_drawn_display_is_read(reader, seed):
    display = draw_display(seed)
    assert outcome(display, reader.read(display.pixels)) == "right"


def test_labels_stay_with_their_numbers(reader):
    assert reader.read(draw_scene("", "TARGET 100 C\nCURRENT 62 C")) == "TARGET 100 C CURRENT 62 C"


@pytest.mark.parametrize("text", ["", "READY", "Series 7", "100 62"])
def test_it_is_unsure_without_one_clear_measurement(reader, text):
    assert reader.read(draw_scene("", text)) is None


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 900, 3), (900, 2, 3)])
def test_a_frame_of_any_shape_is_taken(reader, shape):
    assert reader.read(np.zeros(shape, np.uint8)) is None


def test_the_model_gets_what_is_unsure_and_a_tasks_own_questions(profile):
    class Model:
        def stream(self, turns, max_tokens):
            return iter(["from the model"])

    verifier, question = Verifier(profile.verifier, Model()), prompt("transcribe").format(display="the kettle")
    assert verifier.read(draw_scene("", "95.5 C"), question).replace(" ", "") == "95.5C"
    assert verifier.read(draw_scene("", ""), question) == "from the model"
    assert verifier.read(draw_scene("", "95.5 C"), "What colour is the kettle?") == "from the model"


@pytest.mark.parametrize(
    "prints",
    [
        [("SET", 70, 22), ("180 °C", 150, 70), ("NOW 45 °C", 290, 26)],
        [("6.0 bar", 60, 80), ("0.4 bar", 260, 36)],
        [("OL", 60, 80), ("24 V DC", 240, 60)],
    ],
    ids=["a large setting", "two gauges", "a rating beside an overload"],
)
def test_it_is_unsure_where_the_largest_number_may_not_be_the_reading(reader, prints):
    picture = Image.new("RGB", (640, 360), (200, 200, 200))
    for text, top, height in prints:
        ImageDraw.Draw(picture).text((200, top), text, (10, 10, 10), ImageFont.load_default(height))
    assert reader.read(np.array(picture)) is None


def test_a_minus_sign_in_the_first_cell_belongs_to_the_number_and_a_digits_foot_is_none(reader):
    picture = Image.new("RGB", (640, 360), (235, 235, 235))
    ImageDraw.Draw(picture).text((300, 140), "250 g", (0, 0, 0), ImageFont.load_default(70))
    assert reader.read(np.array(picture)) == "250 g"
    ImageDraw.Draw(picture).rectangle((110, 180, 140, 187), (0, 0, 0))
    assert reader.read(np.array(picture)).endswith("-250 g")
    display = draw_display(37)
    assert outcome(display, reader.read(display.pixels)) == "right"
