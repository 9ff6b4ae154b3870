"""Seeded random tasks that use every key of format 3, under random events.

The runs are judged by the task as it is written, and not by the rules that the engine made of it.
"""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from procagent_fsm.engine.journal import Journal, RunHeader
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.model.events import DONE, Basis, Kind
from procagent_fsm.model.refusal import Refused
from procagent_runtime.errors import InputError
from tests.helpers.desk import WORD, task_of
from tests.helpers.support import observations

SEEDS, MOVES = range(120), 70
NUMBER = {"number": "Nm", "at_least": 9, "at_most": 11}
EVIDENCE = [WORD, WORD, None, NUMBER, NUMBER | {"topic": "tool", "field": "data"}, {"timer_s": 20}, {"topic": "switch"}]


def random_steps(rng):
    steps, group = [{"id": "kind", "evidence": {"choice": ["red", "blue"]}}], []
    for i in range(rng.randint(3, 6)):
        step = {"id": f"s{i}", "after": rng.sample([s["id"] for s in steps], rng.randint(0, min(2, len(steps))))}
        if evidence := rng.choice(EVIDENCE):
            step["evidence"] = evidence
        extras = [
            {},
            {"count": 2},
            {"when": {"kind": rng.choice(["red", "blue"])}},
            {"warnings": ["Mind out."], "acknowledge": True},
            {"deadline": {"after": rng.choice(steps)["id"], "within_s": 45}},
            {"optional": True},
        ]
        if evidence and "number" in evidence:
            extras += [{"retry": {"tries": 2, "redo": step["after"][:1]}}] * 3
        steps.append(step | rng.choice(extras))
    if rng.random() < 0.5:
        group = ["left", "right"]
        steps += [{"id": name, "after": ["s0"], "evidence": WORD} for name in group]
    return steps, group


class Player:
    def __init__(self, seed):
        self.rng, self.now_s, self.events = random.Random(seed), 100.0, []
        while True:
            self.steps, self.group = random_steps(self.rng)
            with suppress(InputError):
                self.task = task_of(*self.steps, one_of=self.group)
                break
        self.tracker = self.rng.choice(["belief", "vote"])
        self.run = self.new_run()
        self.wait(0.25)

    def new_run(self):
        return Run(self.task, Tracking(self.tracker), (0.0,) * len(self.steps), clock=lambda: self.now_s)

    def wait(self, seconds):
        for _ in range(max(1, int(seconds))):
            self.now_s += min(1.0, seconds)
            self.events += self.run.tick(self.now_s)
            if self.task.procedure.needs_proposer:
                self.events += self.run.observe(next(observations(self.task.procedure, [("", 1)], self.now_s - 0.02)))

    def show(self, step):
        for seen in list(observations(self.task.procedure, [(step, 6), ("", 3)], self.now_s))[::5]:
            self.now_s = seen.t_s
            self.events += self.run.observe(seen) + self.run.tick(seen.t_s)

    def do(self, control, *args):
        with suppress(Refused):
            self.events += getattr(self.run, control)(*args)

    def a_control(self):
        rng, step = self.rng, self.rng.choice(self.steps)["id"]
        values = [("give_value", text) for text in ("6", "10", "red", "blue")]
        return rng.choice([("next",), ("skip",), ("take_back", step), ("correct", step, rng.randint(0, 2)), *values])

    def move(self):
        """Mostly what the run asks for, and now and then anything."""
        rng, state = self.rng, self.run.state()
        if rng.random() < 0.3:
            anything = [self.a_control(), self.a_control(), ("undo",), ("correct",), ("signal", "switch", "", True)]
            self.do(*rng.choice([*anything, ("signal", "tool", "data", rng.choice([6.0, 10.0])), ("set_timer", 5)]))
            if rng.random() < 0.2 and self.task.procedure.needs_proposer:
                self.show(rng.choice(self.steps)["id"])
        elif state.question:
            self.do("answer", 0, rng.random() < 0.7)
        elif state.checking:
            self.do(
                *rng.choice(
                    [
                        ("next",),
                        ("give_value", "red"),
                        ("give_value", "blue"),
                        ("give_value", "10"),
                        ("give_value", "10"),
                    ]
                )
            )
            self.do("signal", "switch", "", True)
        elif state.allowed:
            self.show(rng.choice(state.allowed))
        self.wait(rng.choice([0.25, 2, 2, 6]))


def standing(run):
    """The state, less the numbers that only ever rise."""
    state = run.state()
    return replace(
        state,
        t_s=0,
        revision=0,
        question_id=0,
        checking=None,
        in_hand="",
        allowed=(),
        steps=tuple((row.id, row.done, row.left_out) for row in state.steps),
    )


def check_complete(player):
    report, steps = player.run.outcome.report, {step["id"]: step for step in player.steps}
    done = {name: [r for r in report if r.step == name and r.basis in DONE] for name in steps}
    kind = done["kind"][-1].value
    assert not player.group or sum(map(len, (done[name] for name in player.group))) >= 1
    for name, step in steps.items():
        applies = step.get("when", {}).get("kind", kind) == kind
        if applies and not step.get("optional") and name not in player.group:
            assert len(done[name]) >= step.get("count", 1), name
        evidence, rows = step.get("evidence", {}), done[name]
        if "number" in evidence:
            assert all(9 <= float(row.value.split()[0]) <= 11 for row in rows), name
        if evidence == {"topic": "switch"}:
            assert all(row.basis is Basis.SIGNALLED for row in rows), name
        if "retry" in step:
            tries = "".join(r.basis.name[0] for r in report if r.step == name and r.basis is not Basis.ACKNOWLEDGED)
            assert "RRR" not in tries and not (rows and tries.rstrip("TS").endswith("RR") and "T" not in tries[:-1]), (
                name
            )
        if rows and step.get("acknowledge") and name not in player.run.outcome.out_of_order:
            assert any(r.step == name and r.basis is Basis.ACKNOWLEDGED for r in report), name
        if rows and "deadline" in step and (start := done[step["deadline"]["after"]]):
            assert rows[-1].done_s <= start[-1].done_s + 45 + 1, name
        if rows and name not in player.run.outcome.out_of_order:
            assert applies or any(r.basis is Basis.TAKEN_BACK for r in report), name
            for earlier in (
                other for other in step.get("after", ()) if not steps[other].get("optional") and done[other]
            ):
                if (
                    not any(r.step == earlier and r.basis is Basis.TAKEN_BACK for r in report)
                    and rows[0].basis is not Basis.TOLD
                ):
                    wait_s = evidence.get("timer_s", 0)
                    assert (
                        earlier in player.run.outcome.out_of_order
                        or done[earlier][-1].began_s + wait_s <= rows[0].done_s + 1
                        or done[earlier][-1].basis is Basis.TOLD
                    ), name


def test_a_complete_run_has_met_every_guard_and_limit_and_no_other_ends_by_itself():
    complete = 0
    for seed in SEEDS:
        player = Player(seed)
        for _ in range(MOVES):
            if not player.run.outcome:
                player.move()
        ended_by_itself = player.run.outcome is not None
        player.do("stop")
        assert player.run.outcome.is_complete or not ended_by_itself, seed
        if player.run.outcome.is_complete:
            complete += 1
            check_complete(player)
    assert complete >= len(SEEDS) / 3


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_undo_restores_the_state_before(seed):
    player = Player(seed)
    for _ in range(MOVES // 2):
        player.move()
        before, history, mark = standing(player.run), player.run.saved().run_state, len(player.events)
        player.do(*player.a_control())
        after = player.run.saved().run_state
        if player.run.outcome:
            return
        asked = any(event.kind is Kind.MISTAKE for event in player.events[mark:])
        if (after.history, after.attempts) != (history.history, history.attempts) and not asked:
            player.do("undo")
            restored = player.run.saved().run_state
            assert (restored.history, restored.attempts) == (history.history, history.attempts)
            assert standing(player.run) == before


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_replaying_the_journal_gives_the_same_state(seed, tmp_path):
    player = Player(seed)
    for _ in range(MOVES // 2):
        player.move()
        if player.run.outcome:
            return
        (journal := Journal(tmp_path, [])).write(RunHeader("run"), player.task, player.run)
        stored = journal.read(60).model_copy(update={"boot": ""})  # as after a reboot, so no time has passed
        stored.restore(again := player.new_run(), player.task)
        same = {"revision": 0, "question_id": 0}
        assert replace(again.state(), **same) == replace(player.run.state(), **same)
        assert again.countdowns() == player.run.countdowns() and again.saved().undo == player.run.saved().undo
        if player.rng.random() < 0.2:
            player.run = again
