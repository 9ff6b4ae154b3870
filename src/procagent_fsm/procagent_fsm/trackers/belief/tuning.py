"""The constants that were tuned on recordings. docs/evaluate/results.md says on which."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The belief tracker's constants. They are the same for every task."""

    memory_s: float = 0.32  # this much video counts as one observation
    # A recognizer tends to repeat itself, right or wrong. So a label counts for less the more it was given lately.
    # This and `unseen` shrink for a recognizer that `train` has found to be reliable.
    habit: float = 2.0
    habit_s: float = 3.0
    # A motion head's scores are graded, so each is weighed against its usual level.
    graded_memory_s: float = 0.75
    graded_habit: float = 0.5  # how much of a score's level over the last `graded_habit_s` is put down to the person
    graded_habit_s: float = 30.0
    mixing: float = 0.5  # how much of a step's evidence comes from the steps that it is taken for
    # Each time a step ends, the odds of what comes next, against 1 for the legal steps together.
    early: float = 0.1
    further: float = 0.5  # for each more repetition, or round, that an early step jumps over
    preparing: float = 3.0  # times this, where the early step is a minor one that leads up to another
    extra: float = 0.01
    unseen: float = 0.5  # on to a step whose minor prerequisite was not seen
    overlooked: float = 0.3  # the same, for each repetition of a step that the motion head often misses
    resume: float = 0.03  # back to the step that was just left
    resume_in_rounds: float = 0.06
    touch_up: float = 0.002  # back to an earlier, repeatable step
    # In a task with rounds, a moment of a take is a vote for what came next. It counts for this much if
    other_lead: float = 0.3  # another step led up to it,
    other_round: float = 0.3  # or if it was in another round.
    unshown: float = 0.3  # votes that are spread over all steps, for what the takes did not show
    unshown_share: float = 0.02  # and this share of the rest
    unshown_in_labels: float = 8.0  # times both, for a recognizer that gives labels: it is oftener right than the takes
    # By how many expected miscounts another hypothesis must be better before the step history moves to it.
    commit_margin: float = 0.1
    withdraw_margin: float = 0.3
    alarm_above: float = 0.6  # the probability of a mistake at which it asks, at the default strictness
