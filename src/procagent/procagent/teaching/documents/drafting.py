"""The text of task.yaml, for steps that were read from a document."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from procagent.teaching.drafting import yaml_pair
from procagent_fsm.formats.task_file import FORMAT

from .steps import DraftStep, identifier

KEYS = (
    *("title", "source", "after", "count", "optional", "evidence", "deadline", "how", "done_when", "recovery"),
    *("parts", "tools", "warnings", "acknowledge", "picture"),
)


def draft(name: str, document: str, version: int, steps: Sequence[DraftStep]) -> str:
    lines = [
        "# Drafted by `procagent teach`. Read review.html, put right what is wrong here, then run `procagent approve`.",
        "# Your edits are kept when a new revision of the document is taught into this folder.",
        f"format: {FORMAT}",
        yaml_pair("id", identifier(name, (), "taught")),
        yaml_pair("name", name),
        yaml_pair("document", document),
        f"version: {version}",
        "status: draft",
        "phases:",
    ]
    phase_ids: list[str] = []
    for title, places in groupby(range(len(steps)), lambda i: steps[i].instruction.phase):
        phase_ids.append(identifier(title, phase_ids, "steps"))
        lines += [
            f"  - {yaml_pair('id', phase_ids[-1])}",
            *([f"    {yaml_pair('title', title)}"] if title else []),
            "    steps:",
        ]
        for i in places:
            lines += [f"      - {yaml_pair('id', steps[i].id)}", *(f"        {line}" for line in _entries(steps, i))]
    return "\n".join(lines) + "\n"


def _entries(steps: Sequence[DraftStep], i: int) -> Iterator[str]:
    step = steps[i]
    entry = step.entry | {"after": [steps[i - 1].id] if i else []}
    if step.deadline:
        entry["deadline"] = {"after": steps[step.deadline[0]].id, "within_s": step.deadline[1]}
    if entry["count"] == 1:
        del entry["count"]
    yield from (yaml_pair(key, entry[key]) for key in KEYS if entry.get(key))
