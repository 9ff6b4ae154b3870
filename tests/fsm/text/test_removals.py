"""Which label undoes which."""

import pytest

from procagent_fsm.text.removals import undone_by

LABELS = [
    "attach cabin to chassis",
    "attach cabin to roof",
    "pick up leg",
    "screw in a leg",
    "Fit_the_cover",
    "wipe lid",
]


@pytest.mark.parametrize(
    ("label", "undone"),
    [
        ("detach cabin from chassis", ["attach cabin to chassis"]),
        ("unscrew leg", ["screw in a leg"]),
        ("Take the cover off", ["Fit_the_cover"]),
        ("remove_cover", ["Fit_the_cover"]),
        ("remove cabin", ["attach cabin to chassis", "attach cabin to roof"]),
        ("detach chassis from roof", []),
        ("remove lid", []),
        ("take a leg", []),
    ],
)
def test_a_removal_is_paired_by_its_words(label, undone):
    assert undone_by(label, LABELS) == undone
