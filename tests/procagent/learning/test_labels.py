"""What is taken from a record, and how its boundaries are aligned."""

import random
from dataclasses import replace

import numpy as np

from procagent.learning.alignment import align
from procagent.learning.labels import Piece, pieces_of
from procagent_fsm.formats.fit import Fit
from procagent_fsm.records.corrections import corrected_steps, recent_runs, steps_to_move_back
from procagent_fsm.records.outbox import Outbox
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import RunWriter
from procagent_perception.proposer.motion_head import EncodedTake
from tests.helpers.support import Bench, chain, make_task

WORD = {"evidence": {"word": True}}


class Recorded(Bench):
    """A run whose record is written as the task model would."""

    def __init__(self, task, folder, run_id="run"):
        super().__init__(task)
        self.records, self.run_id, self.t_s = StationRecords(folder), run_id, 100.0
        self.outbox = Outbox(self.records)
        self.writer = RunWriter(self.records, self.outbox, run_id, task)
        self.writer.start("bench", "")
        self.wait(0)

    def wait(self, seconds):
        self.t_s += seconds
        self.writer.note_events(self.run.tick(self.t_s), False, self.run.report())
        return self

    def show(self, *script):
        known = len(self.events)
        self.writer.note_events(super().show(*script).events[known:], False, self.run.report())
        return self

    def say(self, control, *args):
        self.writer.note_events(getattr(self.run, control)(*args), True, self.run.report())
        return self

    def record(self):
        self.outbox.flush()
        return self.records.record(self.run_id)

    def pieces(self):
        return pieces_of(self.record(), 100.0, self.procedure.ids)


def test_a_pause_a_skip_and_rework_are_cut_out(tmp_path):
    run = Recorded(make_task(*chain("a", "b", "c", "d", **WORD)), tmp_path)
    run.wait(5).say("next").wait(2).say("pause").wait(60).say("resume").wait(4).say("next")
    run.wait(1).say("skip").wait(3).say("undo").wait(6).say("next")
    assert run.pieces() == [Piece("a", 0, 5, True), Piece("b", 67, 71, True, False), Piece("c", 75, 81, True)]


def test_the_camera_s_own_guesses_teach_nothing_and_what_the_person_finished_does(tmp_path):
    run = Recorded(make_task(*chain("a", "b", "c")), tmp_path).show(("a", 8), ("b", 8)).say("next").show(("", 9))
    run.say("correct", "c", 1)
    assert [(one.step, one.is_confirmed) for one in run.pieces()] == [("a", False), ("b", True), ("c", True)]


def test_speaking_of_a_later_step_confirms_nothing_about_the_one_in_hand(tmp_path):
    run = Recorded(make_task(*chain("a", "b", "c")), tmp_path).show(("a", 8)).say("correct", "b", 1).say("stop")
    assert not any(one.is_confirmed for one in run.pieces() if one.step == "a")


def test_steps_that_are_claimed_together_or_were_part_of_a_mistake_teach_nothing(tmp_path):
    run = Recorded(make_task(*chain("a", "b", "c", "d")), tmp_path).show(("", 9)).say("correct", "a", 1)
    run.show(("", 5)).say("correct", "c", 1).say("answer", 0, True).show(("", 5)).say("correct", "b", 1)
    assert [one.step for one in run.pieces() if one.is_confirmed] == ["a"]
    run = Recorded(make_task(*chain("a", "b", "c")), tmp_path, "other").show(("", 9))
    run.say("correct", "a", 1).say("correct", "b", 1)
    assert len(run.pieces()) == 2 and not any(one.is_confirmed for one in run.pieces())


def test_a_step_that_people_keep_correcting_goes_back_to_their_word_and_stays(tmp_path):
    (tmp_path / "weights").write_bytes(b"1")
    task = replace(make_task(*chain("a", "b", "c")), weights=tmp_path / "weights")
    for number in range(3):
        assert steps_to_move_back(task, recent_runs(StationRecords(tmp_path), task)) == []
        run = Recorded(task, tmp_path, f"run{number}").show(("a", 8), ("", 5))
        run.say("take_back", "a").show(("a", 8), ("b", 8), ("", 5)).say("correct", "b", 0)
        assert corrected_steps(run.record()) == {"b"}  # real rework is not the camera's fault
    assert steps_to_move_back(task, recent_runs(run.records, task)) == ["b"]
    later = Recorded(task, tmp_path, "later").show(("a", 8))
    later.writer.note(Entry("moved_to_word", "b"))
    assert steps_to_move_back(task, [later.record()]) == ["b"]
    assert recent_runs(run.records, replace(task, fit=Fit(footage="real"))) == []  # a new fit starts afresh


def test_boundaries_move_from_the_word_to_the_work():
    dice, noise = random.Random(0), np.random.default_rng(0)
    runs, takes, errors = [], [], []
    for _ in range(4):
        ends = np.cumsum([dice.uniform(6, 10) for _ in range(5)])
        said = [0.0, *(end + dice.uniform(-1, 3.5) for end in ends)]
        runs.append([Piece(f"s{i}", said[i], said[i + 1], True) for i in range(5)])
        times_s = np.arange(0, said[-1] + 2, 1 / 3)
        looks = np.eye(6)[np.searchsorted(ends, times_s - 0.3)] + noise.normal(0, 0.2, (len(times_s), 6))
        features = np.tile(looks, 10).astype(np.float16)[None]
        takes.append(EncodedTake(times_s, np.zeros(len(times_s), bool), looks, features, np.full(10, 6)))
        errors.append(ends[:-1])

    def error_s(all_pieces):
        return np.abs([[piece.end_s for piece in pieces[:-1]] for pieces in all_pieces] - np.array(errors)).mean()

    assert error_s(runs) > 1.2 and error_s(align(runs, takes)) < 0.4
