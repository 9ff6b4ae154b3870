"""Finding steps and advice in narration."""

import pytest

from procagent.teaching.findings import Remark
from procagent.teaching.narration import announcements, contradict


def test_narration_is_sorted_into_steps_advice_and_chatter():
    said = [
        "Hi, today I'll show you how.",
        "Okay, first I'm going to rub the left thumb like this. Twist it.",
        "Don't rush.",
        "Now the other one.",
        "and then we",
        "add a scoop",
        "Another one.",
        "Is this on?",
        "That's it.",
    ]
    found, unused = announcements([Remark(5 * i, 5 * i + 4.5, text) for i, text in enumerate(said)])
    assert [remark.text for remark in unused] == [said[0], said[-2]]
    assert [one.phrase for one in found] == ["rub the left thumb", "rub the right thumb", "add a scoop", "add a scoop"]
    assert [remark.text for remark in found[0].advice] == ["Twist it.", "Don't rush."] and found[-1].ended_s == 40


@pytest.mark.parametrize(
    ("cues", "phrases"),
    [
        (["Open the lid, then pour the water, and finally close it."], ["open the lid", "pour the water", "close it"]),
        (["open the lid", "pour the water"], ["open the lid", "pour the water"]),
        (["Use the key to open it.", "Now don't touch the blade.", "Now we're done."], ["use the key to open it"]),
        (["[Music]", "Perfect.", "You will need a cup.", "Set the dial to hi."], ["set the dial to hi"]),
        (["Open the valve.", "Now the other one."], ["open the valve"] * 2),
        (
            ["SAM: Step on the pedal.", "The next step is to, um, stir.", "- Press Next."],
            ["step on the pedal", "stir", "press next"],
        ),
    ],
)
def test_steps_are_heard_however_they_are_put(cues, phrases):
    found, _ = announcements([Remark(5 * i, 5 * i + 5, text) for i, text in enumerate(cues)])
    assert [one.phrase for one in found] == phrases


def test_opposites_are_kept_apart():
    pairs = [
        "turn on the tap/turn off the tap",
        "screw the lid/unscrew the lid",
        "add two eggs/add 3 eggs",
        "red wire/black wire",
    ]
    assert all(contradict(*pair.split("/")) for pair in pairs) and not contradict("add two eggs", "put 2 eggs in")
