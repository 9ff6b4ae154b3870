"""Either-or steps, optional ones, variants and loops."""

from dataclasses import replace

import pytest

from procagent_fsm.formats.parsing import parse_procedure
from tests.helpers.desk import WORD, Desk, task_of
from tests.helpers.support import Bench, make_task

SEALS = task_of(
    {"id": "kind", "evidence": {"choice": ["rubber", "tape"]}},
    {"id": "seat_the_ring", "when": {"kind": "rubber"}, "evidence": WORD},
    {"id": "wind_the_tape", "when": {"kind": "tape"}, "evidence": WORD},
    {"id": "close_it", "after": ["seat_the_ring", "wind_the_tape"], "evidence": WORD},
)
EITHER = [
    {"id": "clamp"},
    {"id": "tape"},
    {"id": "trim", "when": {"tape": "done"}},
    {"id": "paint", "after": ["clamp", "trim"]},
]


def leak_test(**retry):
    return task_of(
        {"id": "seat_the_gasket", "evidence": WORD},
        {
            "id": "test",
            "after": ["seat_the_gasket"],
            "evidence": {"choice": ["tight", "leaks"], "accept": ["tight"]},
            "retry": retry,
        },
        {"id": "tag_it", "evidence": WORD},
        {"id": "ship_it", "after": ["test"], "evidence": WORD},
    )


def test_a_phase_whose_alternatives_were_all_left_undone_is_not_complete():
    text = make_task({"id": "milk", "optional": True}, {"id": "lemon", "optional": True}, {"id": "stir"}).source
    task = replace(
        make_task({"id": "a"}),
        procedure=parse_procedure(text.replace("  steps:", "  until: milk + lemon >= 1\n  steps:")),
    )
    assert Bench(task).show(("stir", 8)).do("end").run.outcome.missed == ("milk", "lemon")
    assert Bench(task).show(("lemon", 8), ("stir", 8)).do("end").run.outcome.missed == ()


@pytest.mark.parametrize("tracker", ["belief", "vote"])
@pytest.mark.parametrize("way", [["clamp"], ["tape", "trim"]])
def test_either_way_completes_the_task(tracker, way):
    bench = Bench(task_of(*EITHER, one_of=["clamp", "tape"]), tracker).show(*((step, 8) for step in [*way, "paint"]))
    assert not bench.alarms and bench.do("end").run.outcome.is_complete


def test_a_choice_that_was_passed_over_is_made_good_by_either_way():
    desk = Desk(task_of(*EITHER[:2], {"id": "paint", "after": ["clamp"]}, one_of=["clamp", "tape"]))
    assert "Is that right?" in desk.show(("paint", 8))
    desk.say("yes")
    assert "I have not seen you clamp or tape" in Desk(task_of(*EITHER[:2], one_of=["clamp", "tape"])).say("stop")
    desk.show(("tape", 8), ("paint", 8), ("", 3))
    assert desk.done == {"tape": 1, "paint": 1} and not any(row.skipped for row in desk.run.state().steps)


def test_skip_offers_the_other_way_and_leaves_an_optional_step_out():
    steps = [{"id": "clamp_it"}, {"id": "tape_it"}, {"id": "wipe_it", "optional": True}, {"id": "paint_it"}]
    desk = Desk(task_of(*(step | {"evidence": WORD} for step in steps), one_of=["clamp_it", "tape_it"]))
    assert "say skip to tape it instead" in desk.opening and "Now tape it" in desk.say("skip")
    assert "optional: wipe it" in desk.say("next") and "Now paint it" in desk.say("skip")
    assert "all done" in desk.say("next") and desk.report() == [("tape_it", "told"), ("paint_it", "told")]


def test_declining_every_way_does_not_complete_the_choice():
    desk = Desk(
        task_of(
            {"id": "clamp_it", "evidence": WORD}, {"id": "tape_it", "evidence": WORD}, one_of=["clamp_it", "tape_it"]
        )
    )
    assert "Now clamp it" in desk.says("skip", "skip")
    assert "You still have to clamp it or tape it" in desk.say("skip") and not desk.run.outcome


def test_a_value_chooses_the_variant_and_taking_it_back_chooses_anew():
    desk = Desk(SEALS)
    assert "cannot be skipped" in desk.say("skip") and "Now wind the tape" in desk.say("tape")
    assert "not needed" in desk.say("Can I seat the ring?")
    desk.says("next", "take back the kind")
    assert desk.done == {} and "Now seat the ring" in desk.say("rubber")
    assert "all done" in desk.says("next", "next")


def test_a_variant_that_was_chosen_beforehand_is_not_asked_for():
    assert Desk(SEALS, ["TAPE"]).step == "wind_the_tape"


@pytest.mark.parametrize(("length", "due"), [("2 inch", "shorten_it"), ("49", "close_it")])
def test_a_number_chooses_a_variant(length, due):
    shorten = {"id": "shorten_it", "when": {"measure": {"at_least": "5 cm"}}, "evidence": WORD}
    desk = Desk(
        task_of(
            {"id": "measure", "evidence": {"number": "mm"}},
            shorten,
            {"id": "close_it", "after": ["shorten_it"], "evidence": WORD},
        )
    )
    desk.say(length)
    assert desk.step == due


def test_a_loop_goes_round_until_the_test_passes():
    desk = Desk(leak_test(tries=3, redo=["seat_the_gasket"], otherwise=["tag_it"]))
    assert "try 2 of 3. Now seat the gasket" in desk.says("next", "leaks")
    assert "all done" in desk.says("next", "tight", "next") and "tag_it" not in desk.done
    assert [row for row in desk.report() if row[0] == "test"] == [
        ("test", "rejected", "leaks"),
        ("test", "told", "tight"),
    ]


def test_a_loop_stops_at_its_limit_and_takes_its_way_out():
    desk = Desk(leak_test(tries=2, redo=["seat_the_gasket"], otherwise=["tag_it"]))
    assert "last of 2 tries. Now tag it" in desk.says("next", "leaks", "next", "leaks")
    assert "stays open" in desk.say("next") and not desk.run.outcome and desk.run.gate().steps == ()
    assert "still had to test and ship it" in desk.say("stop")


def test_a_way_out_can_lead_back_to_the_rest():
    desk = Desk(leak_test(tries=1, otherwise=["tag_it"], go_on=True))
    assert "Now ship it" in desk.says("next", "leaks", "next") and "all done" in desk.say("next")


def test_undo_takes_a_failed_try_back():
    desk = Desk(leak_test(tries=1, otherwise=["tag_it"]))
    desk.says("next", "leaks", "undo")
    assert desk.step == "test" and "Recorded tight" in desk.say("tight")
