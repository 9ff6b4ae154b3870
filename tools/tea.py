"""python -m tools.tea GUIDE: puts a tea guide's three visual questions to the verifier, about drawn pictures."""

import argparse
from contextlib import closing

import numpy as np
from PIL import Image, ImageDraw

from procagent.evaluation.scenarios.pictures import draw_scene
from procagent_fsm.evidence.answer_forms import choices_in, slots_in
from procagent_fsm.evidence.checker import acceptor
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.evidence_spec import View
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import load_profile

Case = tuple[str, Pixels, bool]  # its name, the picture, and whether it should pass
LABELS = (["NUMI\nCHAMOMILE LEMON"], ["NUMI\nJASMINE GREEN", "ACME\nDARK ROAST COFFEE", ""])
DISPLAYS = (
    ["CURRENT 100 C", "CURRENT 212 F", "ACTUAL: 100.0 °C", "TARGET 100 C\nCURRENT 100 C"],
    ["TARGET 100 C", "SET 212 F", "100 C", "CURRENT 80 C", "CURRENT 100 F", "TARGET 100 C\nCURRENT 62 C"],
)
IN_MUG, ABOVE, BESIDE = (280, 250), (280, 50), (40, 330)


def draw_mug(liquid: str, bag_at: tuple[int, int] | None) -> Pixels:
    """A glass mug from the side."""
    pen = ImageDraw.Draw(image := Image.new("RGB", (640, 480), "white"))
    pen.ellipse((400, 230, 530, 380), outline="dimgrey", width=14)
    pen.rounded_rectangle((190, 180, 450, 430), 24, "white", "dimgrey", 8, corners=(False, False, True, True))
    if liquid:
        pen.rounded_rectangle((198, 225, 442, 422), 18, liquid, corners=(False, False, True, True))
    if bag_at:
        x, y = bag_at
        pen.polygon([(x + 20, y), (x + 60, y), (x + 80, y + 25), (x + 80, y + 105), (x, y + 105), (x, y + 25)], "wheat")
        pen.rectangle((x + 10, y + 55, x + 70, y + 95), "saddlebrown")
        pen.line([(x + 40, y), (x + 40, y - 40), (x + 100, y - 45)], "black", 2)
        pen.rectangle((x + 100, y - 50, x + 135, y - 15), "crimson")
    return np.array(image)


def printed(good: list[str], bad: list[str]) -> list[Case]:
    """Cases of printed text: those that should pass, and those that should not."""
    return [(text, draw_scene("", text), text in good) for text in (*good, *bad)]


def mugs() -> list[Case]:
    return [
        ("a bag in water", draw_mug("lightblue", IN_MUG), True),
        ("a bag in tea", draw_mug("peru", IN_MUG), True),
        ("a bag in an empty mug", draw_mug("", IN_MUG), False),
        ("a bag above water", draw_mug("lightblue", ABOVE), False),
        ("a bag beside water", draw_mug("lightblue", BESIDE), False),
        ("tea and no bag", draw_mug("peru", None), False),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guide", help="Its first three steps check the label, the display and the bag")
    steps = load_task(parser.parse_args().guide).procedure.steps
    with closing(Verifier(load_profile().verifier)) as verifier:
        for step, cases in zip(steps, (printed(*LABELS), printed(*DISPLAYS), mugs()), strict=False):
            evidence = step.evidence
            if not (
                evidence
                and isinstance(evidence.trigger, View)
                and isinstance(question := evidence.trigger.question, str)
            ):
                parser.error(f"the step '{step.id}' has no visual question")
            for name, pixels, good in cases:
                answer = verifier.read(pixels, question, choices_in(question, acceptor(evidence)), slots_in(question))
                outcome = "right" if acceptor(evidence)(answer) == good else "missed" if good else "passed wrongly"
                print(f"{step.id}: {outcome}: {name!r} gave {answer!r}", flush=True)


if __name__ == "__main__":
    main()
