"""Steps, lists, counts and times in words, to fill the slots of sentences.

A step's title is an instruction, so every phrase about steps builds on an infinitive.
"""

from collections.abc import Sequence

from procagent_fsm.model.events import TimerReading
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.text import listed
from procagent_runtime.language import sentence, word_list, word_table

MOST_NAMED = 4


def joined(*sentences: str) -> str:
    """The sentences one after another, less those that are empty."""
    return " ".join(filter(None, sentences))


def lowered(text: str) -> str:
    """A sentence made fit to end another: with a small first letter, and with a full stop."""
    start = text[0] if text[1:2].isupper() else text[0].lower()
    stop = "" if text[-1] in ".!?" else "."
    return start + text[1:] + stop


def all_of(phrases: Sequence[str], most: int = MOST_NAMED) -> str:
    """A list such as "a, b and c". Steps beyond the `most` are only counted."""
    return listed(_shortened(phrases, most), sentence("phrases.and"))


def any_of(phrases: Sequence[str], most: int = MOST_NAMED) -> str:
    """A list such as "a, b or c". Steps beyond the `most` are only counted."""
    return listed(_shortened(phrases, most), sentence("phrases.or"))


def major(steps: Sequence[Step]) -> list[Step]:
    """Each step once, without the minor ones unless they are all there is."""
    distinct = list(dict.fromkeys(steps))
    return [step for step in distinct if not step.minor] or distinct


def numbered(step: Step, number: int) -> str:
    """One repetition of a step: "screw in a leg (2 of 4)"."""
    if step.count > 1 and number <= step.count:
        return sentence("phrases.numbered_step", step=step.title, number=number, count=step.count)
    return step.title


def with_how(naming: str, step: Step) -> str:
    """A sentence that names a step, and then how to do it. A document's own words need no title before them."""
    return step.knowledge.how if says_itself(step) else joined(naming, step.knowledge.how)


def says_itself(step: Step) -> bool:
    """Whether a step's `how` holds its title, or stands in for one."""
    is_untitled = step.title.startswith(sentence("step_titles.by_number", number=""))
    return (
        step.count == 1
        and bool(step.knowledge.how)
        and (is_untitled or step.title.lower() in step.knowledge.how.lower())
    )


def repetitions(steps: Sequence[Step], more: bool = True, most: int = MOST_NAMED) -> str:
    """A list with one entry for each repetition, in words: "screw in a leg 2 more times and flip the table"."""

    def counted(step: Step) -> str:
        if step.count > 1:
            return sentence("phrases.repeated_step", step=step.title, times=times(steps.count(step), more))
        return step.title

    return all_of([counted(step) for step in major(steps)], most)


def times(count: int, more: bool = False) -> str:
    if more:
        return sentence("phrases.once_more") if count == 1 else sentence("phrases.more_times", count=count)
    return sentence("phrases.once") if count == 1 else sentence("phrases.times", count=count)


def ordinal(number: int) -> str:
    words, endings = word_list("numbers.ordinals"), word_table("numbers.ordinal_endings")
    if number <= len(words):
        return words[number - 1]
    return f"{number}{endings.get(str(number % 100)) or endings.get(str(number % 10)) or endings['other']}"


def rough_duration(seconds: float) -> str:
    if seconds < 90:
        return sentence("phrases.about_seconds", count=max(5, 5 * round(seconds / 5)))
    return sentence("phrases.about_minutes", count=round(seconds / 60))


def exact_duration(seconds: int) -> str:
    units = (
        (seconds // 3600, "phrases.one_hour", "phrases.hours"),
        (seconds // 60 % 60, "phrases.one_minute", "phrases.minutes"),
        (seconds % 60, "phrases.one_second", "phrases.seconds"),
    )
    parts = [sentence(many if count > 1 else one, count=count) for count, one, many in units if count]
    return all_of(parts) or sentence("phrases.seconds", count=0)


def timer(reading: TimerReading) -> str:
    """The sentence that reads out a timer."""
    if reading.expired:
        return sentence("progress.timer_expired")
    remaining, elapsed = exact_duration(reading.remaining_s), exact_duration(reading.elapsed_s)
    return sentence("progress.timer_running", remaining=remaining, elapsed=elapsed)


def _shortened(phrases: Sequence[str], most: int) -> Sequence[str]:
    if len(phrases) <= most:
        return phrases
    return [*phrases[: most - 1], sentence("phrases.other_steps", count=len(phrases) - most + 1)]
