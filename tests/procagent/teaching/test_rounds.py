"""Work that is done in rounds: what is mined from a few takes, what is advised, and how it is followed."""

from dataclasses import replace

import numpy as np
import pytest

from procagent.datasets.step_files import Span
from procagent.teaching.export import export
from procagent.teaching.findings import Take
from procagent.teaching.teacher import teach
from procagent_agent.dialogue.task_progress import TaskProgress
from procagent_fsm.formats.fit import Confusions, Duration, Fit, StepConfusions
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_fsm.model.observations import Observation
from procagent_runtime.errors import InputError
from tests.helpers.desk import Desk
from tests.helpers.support import Bench, chain, make_task

NAMES = {"o": "open", "a": "aim", "d": "drill", "b": "brush", "w": "wipe", "c": "close"}
ROUND = ("aim", "drill", "brush")


def script(letters, seconds=6):
    return [(NAMES[letter], seconds) for letter in letters]


def teach_from(scripts, out, profile):
    takes = []
    for i, letters in enumerate(scripts):
        spans = tuple(Span(6 * at, 6 * at + 6, NAMES[letter]) for at, letter in enumerate(letters))
        takes.append(Take(f"take{i}", out / f"take{i}.csv", labels=spans))
    teach(takes, "Holes", out / "task", profile, None, 0)
    return load_task(out / "task")


@pytest.fixture(scope="module")
def holes(tmp_path_factory, profile):
    return teach_from(["oadbadbadbc", "oadbadadbwadbc", "adbadbadbadbc"], tmp_path_factory.mktemp("holes"), profile)


def written(**drill):
    steps = [{"id": name, "count": 2, "recurring": True} for name in ROUND]
    steps[1] |= drill
    return make_task(*steps, {"id": "close", "after": list(ROUND)})


def test_only_what_every_take_does_is_required(holes):
    steps = {step.id: (step.count, step.recurring, step.optional) for step in holes.procedure.steps}
    assert steps == {
        "open": (1, False, True),
        "aim": (3, True, False),
        "drill": (3, True, False),
        "brush": (3, True, False),
        "wipe": (1, True, True),
        "close": (1, False, False),
    }
    assert holes.fit.sequences[0] == ("open", *ROUND * 3, "close")


def test_rounds_are_exported_unrolled(holes):
    text, notes = export(holes)
    assert len(parse_procedure(text).steps) == 10 and any("no rounds" in note for note in notes)


def test_many_takes_that_agree_keep_exact_counts(tmp_path, profile):
    task = teach_from(["adbadbc"] * 8, tmp_path, profile)
    assert not task.procedure.has_rounds and task.procedure.step("drill").count == 2


@pytest.mark.parametrize("letters", ["oadbadbadbc", "adbadbadbadbadbc", "adadadbadbadbc", "adbabdadbc"])
def test_more_rounds_retries_and_swaps_are_counted_without_a_word(holes, letters):
    right = {name: StepConfusions(onset={name: 0.95}, body={name: 0.95}) for name in NAMES.values()}
    fit = holes.fit.model_copy(update={"confusions": {"proposer": Confusions(steps=right, graded=True)}})
    bench = Bench(replace(holes, fit=fit)).show(*script(letters), ("", 25))
    assert [event.step for event in bench.of(Kind.STEP_BEGUN)] == [NAMES[letter] for letter in letters]
    assert not bench.alarms and bench.do("end").run.outcome.missed == ()


def test_a_round_too_few_is_an_alarm(holes):
    bench = Bench(holes).show(*script("oadbadbc"))
    assert bench.alarms == [("close", ROUND)]


def test_a_guard_that_a_person_wrote_stays_strict():
    assert not Bench(written()).show(*script("adbdabc")).alarms
    assert Bench(written(guard="drill < aim")).show(*script("adbd", 10)).alarms == [("drill", ("aim",))]


def test_a_step_that_was_seen_just_before_the_recording_ended_is_counted():
    bench = Bench(make_task(*chain("aim", "drill"), watch={"patience_s": 5})).show(("aim", 10), ("drill", 4))
    assert bench.counts == {"aim": 1} and bench.report() == [("aim", "SEEN"), ("drill", "SEEN")]


def test_the_run_waits_for_another_round():
    task = make_task(*({"id": name, "recurring": True} for name in ROUND))
    bench = Bench(task).show(*script("adb"), ("", 8), *script("adb"), ("", 30))
    assert bench.counts == dict.fromkeys(ROUND, 2) and bench.run.outcome


def test_a_single_recurring_step_is_counted_beyond_its_count():
    fit = Fit(durations={"drill": Duration(median_s=10, spread=0.3)})
    bench = Bench(
        make_task({"id": "drill", "count": 2, "recurring": True}, {"id": "close", "after": ["drill"]}, fit=fit)
    )
    assert bench.show(*[("drill", 10), ("", 5)] * 4, ("close", 8)).counts == {"drill": 4, "close": 1}


@pytest.mark.parametrize(("letters", "due"), [("", "aim"), ("ad", "brush"), ("adb", "aim"), ("adbadb", "close")])
def test_advice_goes_round(letters, due):
    bench = Bench(written())
    allowed_steps = TaskProgress(bench.procedure, (bench.show(*script(letters)) if letters else bench).run.state())
    assert [step.id for step in allowed_steps.next_steps] == [due] == [allowed_steps.ahead[0].id]


def test_advice_passes_over_an_optional_step_of_the_round(holes):
    bench = Bench(holes).show(*script("oadb"))
    assert [step.id for step in TaskProgress(bench.procedure, bench.run.state()).next_steps] == ["aim"]


def test_a_report_without_a_number_does_not_set_a_recurring_steps_count():
    desk = Desk(make_task({"id": "drill", "title": "drill the hole", "recurring": True}, {"id": "pack"}))
    desk.say("I have drilled four holes so far")
    assert desk.done == {"drill": 4}
    assert desk.say("I drilled the holes").endswith("?") and desk.done == {"drill": 4}


def test_the_person_can_state_more_than_the_least_count():
    assert Bench(written()).do("correct", "aim", 5).counts == {"aim": 5}


def test_a_step_with_evidence_cannot_recur():
    with pytest.raises(InputError, match="cannot be recurring"):
        make_task({"id": "wait", "recurring": True, "evidence": {"timer_s": 5}})


def test_a_tracker_that_missed_a_whole_round_finds_its_place(holes):
    bench = Bench(holes).show(*script("oad"), ("", 18), *script("badbadbc"), ("", 25))
    assert [event.step for event in bench.of(Kind.STEP_BEGUN)][-4:] == [*ROUND, "close"] and not bench.alarms


def test_a_brief_step_is_seen_when_it_scores_far_above_its_usual_though_never_first():
    usual = {"aim": (0.85, 0.05, 0.05), "drill": (0.55, 0.35, 0.05), "brush": (0.25, 0.05, 0.65)}
    rows = {name: dict(zip(ROUND, shares, strict=True)) for name, shares in usual.items()}
    steps = {name: StepConfusions(onset=row, body=row) for name, row in rows.items()}
    fit = Fit(
        durations={name: Duration(median_s=5, spread=0.65) for name in ROUND},
        confusions={"proposer": Confusions(steps=steps, graded=True)},
    )
    run = Bench(make_task(*({"id": name, "count": 2, "recurring": True} for name in ROUND), fit=fit)).run
    events = [
        e
        for t_s in np.arange(0, 30, 1 / 3)
        for e in run.observe(Observation(t_s, (*usual[ROUND[int(t_s // 5) % 3]], 0.05)))
    ]
    begun = [(event.step, event.basis.name) for event in events if event.kind is Kind.STEP_BEGUN]
    assert [step for step, _ in begun] == list(ROUND * 2) and begun.count(("drill", "SEEN")) == 2
