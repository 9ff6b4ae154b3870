"""The third stage of teaching: writes the draft task as YAML, with each step's knowledge and where it was said."""

from collections.abc import Iterator, Mapping, Sequence

import yaml

from procagent_agent.wording.words import content_stems, is_negated, plain, words_in
from procagent_fsm.formats.task_file import FORMAT
from procagent_runtime.io.text import printable
from procagent_runtime.language import word_pattern

from .findings import Action, Quote
from .integration import Plan, Rule

UNHURRIED_S = 4.0  # where every step lasts this long, a change can be made to prove itself
MOST_QUOTES = 4


def draft(name: str, plan: Plan, actions: Mapping[str, Action], takes: int) -> str:
    """The text of task.yaml. `takes` is how many takes it was mined from."""
    task_id = "_".join(words_in(name))
    lines = [
        "# Drafted by `procagent teach`. Read review.html, put right what is wrong here, then run `procagent approve`.",
        "# The trained proposer knows the steps by their ids: change any text, but keep those.",
        f"format: {FORMAT}",
        yaml_pair("id", task_id if task_id.isidentifier() and task_id not in ("and", "or", "not") else "taught"),
        yaml_pair("name", name),
        "status: draft",
    ]
    if any(step.recurring for step in plan.census.steps.values()):
        lines.append("watch: {patience_s: 1}")
    elif min(step.typical_s for step in plan.census.steps.values()) >= UNHURRIED_S:
        lines.append("watch: {window_s: 3, patience_s: 2}")
    lines.append("phases:")
    for number, phase in enumerate(plan.phases, 1):
        lines += [f"  - id: phase_{number}", "    steps:"]
        for rule in phase:
            first, *rest = _step(rule, actions, takes)
            lines += [f"      - {first}", *(f"        {line}" for line in rest), ""]
    for label, removal_id in plan.removal_ids.items():
        action, undone = actions[label], plan.rules[plan.undone_by(label)].id
        entries = {"title": action.title, "undoes": undone, "aliases": action.labels, "looks_like": action.looks_like}
        lines.append(f"      - {yaml_pair('id', removal_id)}")
        lines += [*(f"        {yaml_pair(key, value)}" for key, value in entries.items() if value), ""]
    return "\n".join(lines)


def _step(rule: Rule, actions: Mapping[str, Action], takes: int) -> Iterator[str]:
    tally, action = rule.tally, actions[rule.tally.label]
    yield f"{yaml_pair('id', rule.id)}  # in {tally.takes} of {takes} takes, for about {tally.typical_s:.0f} s"
    entries = {
        "title": action.title,
        "aliases": [label for stage in tally.stages for label in actions[stage].labels],
        "count": tally.count if tally.count > 1 else None,
        "optional": tally.optional,
        "minor": tally.minor,
        "recurring": tally.recurring,
        "repeatable": True,  # takes cannot show that going back to a step does harm
        "after": list(rule.after),
        "guard": rule.guard,
        "looks_like": action.looks_like,
    }
    yield from (yaml_pair(key, value) for key, value in entries.items() if value)
    yield from _knowledge(action)


def _knowledge(action: Action) -> Iterator[str]:
    """The lines for how, done_when and mistakes: only people's own words, each line with its source."""
    mistake, order_words = word_pattern("narration.mistake"), word_pattern("narration.leading_order_words")
    advice = _distinct(action.advice)
    fullest = max(action.announcements, key=lambda quote: len(set(content_stems(quote.text))), default=None)
    mistakes = [quote for quote in advice if mistake.match(quote.text)]
    how = [*filter(None, [fullest]), *(quote for quote in advice if quote not in mistakes)][:MOST_QUOTES]
    if how:
        yield _sourced("how", " ".join(_sentence(order_words.sub("", quote.text) or quote.text) for quote in how), how)
    for quote in [*advice, *action.announcements]:
        match = word_pattern("narration.done_when").search(quote.text)
        if match and not is_negated(plain(quote.text[: match.start()])):
            yield _sourced("done_when", _sentence(match[1]), [quote])
            break
    if mistakes:
        yield _sourced("mistakes", [_sentence(mistake.sub(r"\1", quote.text)) for quote in mistakes], mistakes)


def _distinct(quotes: Sequence[Quote]) -> list[Quote]:
    kept: list[Quote] = []
    for quote in quotes:
        if not any(set(content_stems(quote.text)) <= set(content_stems(other.text)) for other in kept):
            kept.append(quote)
    return kept


def _sentence(text: str) -> str:
    text = text[0].upper() + text[1:]
    return text if text[-1] in ".!?" else f"{text}."


def _sourced(key: str, value: object, quotes: Sequence[Quote]) -> str:
    places = " ".join(printable("; ".join(quote.place for quote in quotes)).split())
    return f"{yaml_pair(key, value)}  # {places}"


def yaml_pair(key: str, value: object) -> str:
    """A YAML key and value on one line, whatever the text holds."""
    for style in (None, '"'):
        text = yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=1 << 20)
        if len(text.strip().splitlines()) == 1:
            break
    return f"{key}: {text.strip()[1:-1]}"
