"""Mistakes that are cut from correct takes, and the measures that they count towards."""

import pytest

from procagent.evaluation.scoring.trial import Trial
from procagent.evaluation.study.cases import cut_cases, with_early_steps
from procagent.evaluation.study.results import result_of
from tests.helpers.support import FLIP, LEG
from tests.procagent.evaluation.builds import BUILD, case_of, scores

pytestmark = pytest.mark.patient


def test_early_flips_come_after_one_two_and_three_legs_and_end_when_an_alarm_would_be_late():
    cuts = list(with_early_steps(case_of([*BUILD, ("idle", 30)])))
    flips = [cut.truth.mistakes[0] for cut in cuts]
    assert [flip.after.counts[1:] for flip in flips] == [(1, 1), (2, 1), (3, 1)]
    assert [cut.length_s - flip.start_s for cut, flip in zip(cuts, flips, strict=True)] == pytest.approx([10] * 3)
    assert [scores("ours", cut)["mistakes_caught"] for cut in cuts] == [1, 1, 1]


def test_a_take_that_has_a_mistake_is_not_cut():
    assert cut_cases(case_of(BUILD, [*LEG * 3, *FLIP])) == []


def test_each_kind_of_cut_counts_towards_its_own_measures_alone():
    left_out, early, *_ = (result_of(cut, Trial())["figures"] for cut in cut_cases(case_of(BUILD)))
    assert left_out.keys() == {"mistakes_caught", "adherence_with_cuts", "false_alarms_with_cuts"}
    assert early == {"early_steps_caught": [0]}
