"""Steps, counts and times in words. A step's title is an instruction, so every phrase here builds on an infinitive."""

from collections.abc import Sequence

from procagent_agent.dialogue.allowed_steps import AllowedSteps
from procagent_fsm.model.events import TimerReading
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.text import listed

MOST_NAMED = 4


def position(allowed_steps: AllowedSteps) -> str:
    """What is being done and what comes next."""
    return " ".join(filter(None, (current(allowed_steps), upcoming(allowed_steps))))


def current(allowed_steps: AllowedSteps) -> str:
    step = allowed_steps.in_hand
    return f"The current step is to {numbered(step, allowed_steps.count(step))}." if step else ""


def upcoming(allowed_steps: AllowedSteps) -> str:
    owed = [step for step in allowed_steps.next_steps if step in allowed_steps.owed]
    onward = [step for step in allowed_steps.next_steps if step not in owed]
    if not allowed_steps.next_steps:
        if allowed_steps.ahead:
            return f"It is too late to {some([step.title for step in major(allowed_steps.ahead)], 'or')}."
        return "No step comes after it." if allowed_steps.in_hand else "No step is left."
    choices = some([numbered(step, allowed_steps.count(step) + 1) for step in onward or owed], "or")
    reminder = f"You still need to {repetitions(allowed_steps.owed)}. " if owed and onward else ""
    return f"{reminder}The next step is to {choices}."


def numbered(step: Step, number: int) -> str:
    return step.title + (f" ({number} of {step.count})" if 1 < step.count >= number else "")


def repetitions(steps: Sequence[Step], more: bool = True, most: int = MOST_NAMED) -> str:
    """From one entry for each go: "screw in a leg 2 more times and flip the table"."""
    return some([s.title + (f" {times(steps.count(s), more)}" * (s.count > 1)) for s in major(steps)], "and", most)


def times(count: int, more: bool = False) -> str:
    if more:
        return "once more" if count == 1 else f"{count} more times"
    return "once" if count == 1 else f"{count} times"


def major(steps: Sequence[Step]) -> list[Step]:
    """Each once, and without the minor ones unless they are all there is."""
    distinct = list(dict.fromkeys(steps))
    return [step for step in distinct if not step.minor] or distinct


def some(phrases: Sequence[str], joiner: str, most: int = MOST_NAMED) -> str:
    if len(phrases) > most:
        phrases = [*phrases[: most - 1], f"do {len(phrases) - most + 1} other steps"]
    return listed(phrases, joiner)


def ordinal(number: int) -> str:
    words = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return words[number - 1] if number <= len(words) else f"{number}{ending}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    return f"about {round(seconds / 60)} minutes"


def exactly(seconds: int) -> str:
    parts = ((seconds // 3600, "hour"), (seconds // 60 % 60, "minute"), (seconds % 60, "second"))
    return listed([f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count]) or "0 seconds"


def timer(reading: TimerReading) -> str:
    if reading.expired:
        return "The timer has run out."
    return f"The timer has {exactly(reading.remaining_s)} left, and has run for {exactly(reading.elapsed_s)}."
