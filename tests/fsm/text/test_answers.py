"""Values as people say and type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Bounds, Choice, Serial, written
from procagent_fsm.text.answers import answer_in, stated_value

TORQUE, MASS = Bounds("Nm", 9, 11), Bounds("g", 1000, 1500)
LEAK, SERIAL = Choice(("tight", "leaks", "no seal"), ("tight",)), Serial(r"P-\d{4}")


@pytest.mark.parametrize(
    ("text", "unit", "amount"),
    [
        ("1 lb 4 oz", "g", 566.99),
        ("one pound and four ounces", "g", 566.99),
        ("1 250 g", "g", 1250),
        ("1\N{NARROW NO-BREAK SPACE}250,5 g", "g", 1250.5),
        ("1,250.5 g", "g", 1250.5),
        ("1.250,5 g", "g", 1250.5),
        ("0,950 kg", "g", 950),
        ("one thousand two hundred and fifty grams", "kg", 1.25),
        ("a hundred grams", "g", 100),
        ("9,5", "Nm", 9.5),
        ("10Nm", "Nm", 10),
        ("10 nm", "Nm", 10),
        ("10 N·m", "Nm", 10),
        ("Ten point five newton-meters.", "Nm", 10.5),
        ("nine point oh five", "Nm", 9.05),
        ("ten and a half", "Nm", 10.5),
        ("7.5 ft-lbs", "Nm", 10.169),
        ("88 in lb", "Nm", 9.943),
        ("minus five degrees Celsius", "C", -5),
        ("95 degrees", "C", 95),
        ("203 °F", "C", 95),
        ("1 1/2 inch", "mm", 38.1),
        ("1½ in", "mm", 38.1),
        ("1 m 20 cm", "mm", 1200),
        ("30 PSI", "bar", 2.068),
        ("500 mV", "V", 0.5),
        ("500 mA", "A", 0.5),
        ("4.7 kΩ", "ohm", 4700),
        ("twelve litres per minute", "l/min", 12),
        ("it reads 7", "", 7),
    ],
)
def test_a_number_is_read_in_the_steps_unit(text, unit, amount):
    answer = answer_in(text, Bounds(unit))
    assert answer.value == pytest.approx(amount, rel=1e-3) and answer.rival is None


def test_a_comma_that_could_be_either_mark_is_not_guessed():
    answer = answer_in("1,250 kg", MASS)
    assert (answer.value, answer.rival.amount) == (1250, 1250) and answer.heard.amount == 1.25
    with pytest.raises(Refused, match="thousands or decimals"):
        stated_value("1,250 kg", MASS)


@pytest.mark.parametrize(
    "text",
    [
        "is 10 Nm enough",
        "10 Nm?",
        "it's not 10 Nm",
        "I've done 3 bolts",
        "one second",
        "next",
        "the next one",
        "1.2.3",
    ],
)
def test_other_talk_is_no_number(text):
    assert answer_in(text, TORQUE, "tighten a bolt") is None


@pytest.mark.parametrize(
    ("text", "cause"), [("10 kg", "cannot use kilograms"), ("two fifty", "one number"), ("9-11", "one number")]
)
def test_a_number_that_cannot_be_the_value_is_asked_for_again(text, cause):
    with pytest.raises(Refused, match=cause):
        answer_in(text, TORQUE)


@pytest.mark.parametrize(
    "text", ["eight, no sorry, ten", "No, hang on, it's 10.", "I'm getting ten", "it clicks over at 10"]
)
def test_a_value_that_is_corrected_or_led_up_to_is_found(text):
    assert answer_in(text, TORQUE).value == 10


def test_a_mil_is_a_millimetre_where_those_are_asked_for():
    assert answer_in("three mil", Bounds("mm", 2, 4)).value == 3


def test_only_a_text_that_is_nothing_but_the_value_is_plain():
    assert answer_in("10", TORQUE).is_plain and answer_in("it is 10 Nm", TORQUE).is_plain
    assert answer_in("that one", TORQUE) is None
    assert not answer_in("I tightened the bolt to 10", TORQUE, "tighten a bolt").is_plain


def test_an_option_is_found_unless_it_is_negated():
    assert [answer_in(text, LEAK).value for text in ("Tight.", "it's leaking", "no seal")] == [
        "tight",
        "leaks",
        "no seal",
    ]
    assert answer_in("is it tight?", LEAK) is None
    for text in ("no leaks", "it is not tight", "tight or leaks"):
        with pytest.raises(Refused, match="Say tight, leaks or no seal"):
            answer_in(text, LEAK)


def test_a_serial_number_is_typed_or_spelt():
    for text in ("P-1042", "papa dash one zero four two", "The serial number is p dash ten forty-two."):
        assert answer_in(text, SERIAL).value == "P-1042"
    assert [answer_in(text, SERIAL) for text in ("skip", "what is step 2", "I have done 2 steps")] == [None] * 3


pieces = st.sampled_from(
    [*"0123456789 ,./-^*°%e", "kg", "Nm", "lb", "oz", "C", "half", "point", "a", "per", "dB", "9" * 400]
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(
    st.lists(pieces | st.text(max_size=3), max_size=10).map("".join),
    st.sampled_from([TORQUE, Bounds("C"), LEAK, SERIAL]),
)
def test_any_text_is_a_value_that_can_be_stated_again_or_is_turned_down(text, spec):
    try:
        answer = answer_in(text, spec)
    except Refused:
        return
    if answer and isinstance(spec, Bounds) and abs(answer.value) < 1e15:
        assert stated_value(written(answer.value), spec) == answer.value
    elif answer and not isinstance(spec, Bounds):
        assert isinstance(answer.value, str)
