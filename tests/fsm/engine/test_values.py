"""Values with limits, from the person, a display and a tool; signals; and the gate."""

import pytest

from procagent_fsm.model.observations import VisualAnswer
from procagent_fsm.model.refusal import Refused
from tests.helpers.desk import WORD, Desk, task_of
from tests.helpers.support import make_task

TORQUE = {"number": "Nm", "at_least": 9, "at_most": 11}
TOOL = {"topic": "tool", "field": "data"}
FIRST, LAST = {"id": "fit_it", "evidence": WORD}, {"id": "pack_it", "evidence": WORD}


def at(evidence, *before, **step):
    return Desk(task_of(*before, {"id": "tighten_it", "evidence": evidence, **step}, LAST))


def display(desk, *transcripts):
    said = []
    for transcript in transcripts:
        desk.wait(2)
        said.append(desk._tell(desk.run.looked(desk.run.request, VisualAnswer(transcript, 0, desk.now_s))))
    return " ".join(said).strip()


def test_a_value_out_of_range_is_said_with_its_limits_holds_the_step_and_is_recorded():
    desk = at(TORQUE)
    assert desk.say("6 Nm").startswith("6 newton metres is out of range: it must be between 9 and 11 newton metres.")
    assert "Tell me the value" in desk.say("next") and "the value" in desk.say("I tightened it")
    assert desk.step == "tighten_it" and "Recorded 10 newton metres. Now pack it" in desk.say("10")
    assert desk.report()[:2] == [("tighten_it", "rejected", "6 Nm"), ("tighten_it", "told", "10 Nm")]


def test_a_spoken_value_is_read_back_before_it_counts():
    desk = at(TORQUE)
    assert desk.say("seven foot pounds", spoken=True) == "I heard 7 foot pounds. Is that right?"
    assert desk.say("no, nine point five", spoken=True) == "I heard 9.5 newton metres. Is that right?"
    assert desk.done == {} and "Recorded 9.5" in desk.say("yes", spoken=True)


def test_an_ambiguous_number_is_asked_about():
    desk = at({"number": "g", "at_least": 1000, "at_most": 1500})
    assert desk.say("1,250 kg") == "That could be 1.25 kilograms or 1250 kilograms. Do you mean 1.25 kilograms?"
    assert "Recorded 1250 grams" in desk.say("yes")


def test_a_no_to_an_alarm_does_not_vouch_for_a_value():
    desk = Desk(
        task_of({"id": "tighten_it", "evidence": TORQUE}, {"id": "close_it", "after": ["tighten_it"], "evidence": WORD})
    )
    assert "Is that right?" in desk.say("I closed it")
    desk.say("no")
    assert desk.step == "tighten_it" and "all done" in desk.say("10")


def test_a_value_can_be_kept_to_its_tool():
    desk = at(TORQUE | TOOL | {"by_hand": False})
    assert "has to come from its tool" in desk.say("10 Nm")
    with pytest.raises(Refused, match="from its tool"):
        desk.run.give_value("10")


@pytest.mark.parametrize("limits", [TORQUE, {"at_least": "9 Nm", "at_most": "11 Nm"}])
def test_a_display_out_of_range_is_said_once_it_stands_still(limits):
    desk = at(limits | {"read": "the wrench"})
    assert display(desk, "0 Nm", "0 Nm", "4 Nm", "6 Nm") == ""
    assert "6 newton metres is out of range" in display(desk, "6.0 Nm") and display(desk, "6 Nm", "10 Nm") == ""
    assert "Recorded 10 newton metres" in display(desk, "10 Nm")


def test_a_display_that_is_on_its_way_to_one_limit_is_waited_for():
    desk = Desk(make_task({"id": "heat", "evidence": {"read": "the kettle", "at_least": "95 C"}}))
    assert display(desk, "20 C", "20 C", "20 C") == "" and "all done" in display(desk, "96 C", "97 C")


def test_each_result_of_a_tool_counts_once():
    desk = at(TORQUE | TOOL, count=2)
    assert "out of range" in desk.signal("tool", 6.0, then_s=2) and "out of range" in desk.signal("tool", 6.0, then_s=2)
    assert "Recorded 10 newton" in desk.signal("tool", 10.0, then_s=5) and desk.done == {"tighten_it": 1}


def test_a_stale_message_or_one_from_before_the_step_does_not_count():
    desk = at(TORQUE | TOOL, FIRST)
    desk.signal("tool", 10.0)
    desk.say("next")
    assert desk.wait(0.75) == "" and desk.signal("tool", 9.5, age_s=1.0, then_s=5) == ""
    assert desk.signal("tool", 10.5, age_s=2.5, then_s=2) == "" and desk.step == "tighten_it"
    desk.say("pause")
    assert desk.signal("tool", 10.0, then_s=0.25) == "" and "Recorded" not in desk.say("resume") + desk.wait(2)
    assert "Recorded" in desk.signal("tool", 10.0, then_s=1.5)


def test_a_switch_that_is_held_from_before_must_be_let_go():
    desk = at(TOOL | {"equals": True}, FIRST)
    desk.signal("tool", True)
    desk.say("next")
    assert not any(desk.signal("tool", True, then_s=0.25) for _ in range(20))
    desk.signal("tool", False)
    assert "Now pack it" in desk.signal("tool", True) and desk.report()[1] == ("tighten_it", "signalled")


def test_a_scale_is_read_when_it_settles_and_not_on_its_way_or_when_empty():
    desk = at({"number": "g", "at_least": 240, "at_most": 260} | TOOL)
    poured = [0.0, 0.1] * 4 + [100.0, 245.0, 255.0, 300.0]
    assert not any(desk.signal("tool", grams, then_s=0.25) for grams in poured)
    said = " ".join(desk.signal("tool", grams, then_s=0.25) for grams in [400.0, 400.5] * 8)
    assert said.count("out of range") == 1
    assert "Recorded 250" in " ".join(desk.signal("tool", 250.0, then_s=0.25) for _ in range(4))


@pytest.mark.parametrize("value", ["ready", float("nan"), True])
def test_a_message_of_the_wrong_kind_is_said_once(value):
    desk = at(TORQUE | TOOL)
    assert "do not hold the kind of value" in desk.signal("tool", value) and desk.signal("tool", value) == ""


def test_the_gate_is_open_only_at_the_step_and_once_its_warning_is_acknowledged():
    desk = at(TORQUE | TOOL, FIRST, tools=["driver"], warnings=["It kicks"], acknowledge=True)
    assert desk.run.gate().tools == ()
    assert desk.say("next").endswith("Warning: It kicks. Do you understand?") and desk.run.gate().steps == ()
    assert "understood the warning" in desk.say("skip") and desk.signal("tool", 10.0, then_s=2) == ""
    assert "Do you understand?" in desk.say("no") and "You need driver" in desk.say("got it")
    assert desk.run.gate().tools == ("driver",)
    assert desk.say("pause") and desk.run.gate().steps == ()
    desk.says("resume", "10")
    assert desk.run.gate().tools == () and ("tighten_it", "acknowledged") in desk.report()


def test_a_watched_step_is_briefed_before_it_begins_and_one_begun_unacknowledged_is_reported():
    drill = {"id": "drill", "after": ["mark"], "tools": ["a drill"], "warnings": ["Goggles on."], "acknowledge": True}
    desk = Desk(task_of({"id": "mark"}, drill))
    said = desk.show(("mark", 8), ("", 4))
    assert "Coming up, drill. You need a drill." in said and said.endswith("Goggles on. Do you understand?")
    desk.show(("drill", 8), ("", 60))
    assert not desk.run.outcome and desk.report() and desk.run.outcome.out_of_order == ("drill",)


def stream(desk, values, every_s=0.25):
    return " ".join(filter(None, [desk.signal("tool", value, then_s=every_s) for value in values]))


def test_one_press_or_one_part_counts_once_however_it_wanders():
    press = at(TOOL | {"at_least": 50}, count=3)
    stream(press, [0.0] * 3 + [60.0, 81.0, 62.5, 70.0] * 8)
    scale = at({"number": "g", "at_least": 240, "at_most": 260} | TOOL, count=3)
    stream(scale, [0.0] * 3 + [245.0] * 4 + [248.0] * 4 + [251.0] * 4)
    assert press.done == scale.done == {"tighten_it": 1}
    assert "Recorded 255" in stream(scale, [0.0] + [255.0] * 4)


def test_a_slow_gauge_is_not_read_on_its_way():
    desk = at({"number": "bar", "at_least": 5, "at_most": 6} | TOOL)
    assert stream(desk, [0.0, 1.0, 2.0, 5.5, 8.0, 7.0], every_s=1) == ""
    assert "Recorded 5.5" in stream(desk, [5.5, 5.5], every_s=1)


def test_every_result_of_a_quick_tool_is_judged_and_its_reset_is_not():
    desk = at(TORQUE | TOOL | {"settle_s": 0}, count=2)
    desk.wait(6)
    stream(desk, [6.0, 10.0, 0.0])
    assert desk.report()[:3] == [
        ("tighten_it", "rejected", "6 Nm"),
        ("tighten_it", "signalled", "10 Nm"),
        ("tighten_it", "missing"),
    ]


def test_a_switch_that_is_held_when_listening_begins_must_be_let_go():
    desk = at(TOOL | {"equals": True})
    assert stream(desk, [True] * 30) == "" and "Now pack it" in stream(desk, [False, True])


@pytest.mark.parametrize("text", [">5", "<= 5", "- 5", "~5", "\N{EN DASH}5"])
def test_a_sign_before_a_number_is_never_dropped(text):
    desk = at({"number": "C", "at_least": 2, "at_most": 8})
    assert desk.say(text) and desk.done == {}


@pytest.mark.parametrize("evidence", [{"timer_s": 600}, {"read": "the scale", "at_least": "240 g", "at_most": "260 g"}])
def test_their_word_passes_neither_a_timer_nor_a_range(evidence):
    with pytest.raises(Refused):
        at(evidence).run.correct("tighten_it", 1)


def test_the_gate_stays_shut_on_a_step_that_rests_on_one_that_was_left_out():
    cut = {"id": "cut", "after": ["clamp"], "tools": ["saw"], "evidence": WORD}
    desk = Desk(task_of({"id": "guard"}, {"id": "clamp", "after": ["guard"]}, cut))
    desk.show(("clamp", 6), ("", 50))
    assert not desk.run.state().question and desk.run.gate().tools == ()
    desk.run.correct("guard", 1)
    assert desk.run.gate().tools == ("saw",)
