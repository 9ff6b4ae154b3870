"""A record in plain English, for the command, the printable page and the console alike."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path

from procagent_fsm.formats.parsing import parse_procedure
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from .run_record import Entry, RunRecord, RunRow

BASES = {
    "seen": "seen by the camera",
    "verified": "checked by the camera",
    "inferred": "inferred from what followed",
    "told": "on the person's word",
    "timed": "timed",
    "signalled": "signalled by a tool",
    "late": "done after its deadline",
    "skipped": "skipped, or passed over",
    "missing": "not done",
    "unfinished": "left unfinished",
    "taken_back": "taken off again",
    "rejected": "value not accepted",
    "declined": "not wanted",
    "acknowledged": "warnings acknowledged",
}
ENTRIES = {
    "started": "The run started",
    "identified": "Given: {changes}",
    "amended": "Amended: {changes}",
    "recovered": "Taken up again",
    "interrupted": "Interrupted",
    "end": "Ended: {outcome}",
    "question": "Asked: “{text}”",
    "trouble": "Called for help: “{text}”",
    "acknowledged": "The call for help was acknowledged",
    "called_off": "The call for help was taken back",
    "kept": "Keeping {media}",
    "media_removed": "Pictures and sound were removed, by the limit on {cause}",
    "step": "Begun: {step}",
    "done": "Done: {step}",
    "withdrawn": "No longer counted: {step}",
    "entered": "Checking: {step}",
    "alarm": "Suspected mistake: {fault}",
    "mistake": "Mistake: {fault}",
    "dismissed": "Not a mistake: {step}",
    "put_right": "Put right: {step}",
    "taken_back": "Taken off again: {step}",
    "rework": "Asked whether this must be done again: {step}",
    "value": "Value {value}: {step}",
    "value_rejected": "Value {value} not accepted: {step}",
    "corrected": "Corrected: {step}",
    "undone": "Undone: {step}",
    "restarted": "Started again from the beginning",
    "step_skipped": "Skipped: {step}",
    "step_declined": "Not wanted: {step}",
    "step_ahead": "Next: {step}",
    "rejected": "Seen out of turn, and not counted: {step}",
    "confirm": "Asked whether this was done: {step}",
    "check_in": "Asked how it was going: {step}",
    "review": "Asked to review the progress",
    "acknowledge": "Asked to acknowledge the warnings: {step}",
    "finish": "Asked whether to finish",
    "still_open": "Steps were still open",
    "unfamiliar": "The scene was unfamiliar, so nothing was counted by sight",
    "retry": "Trying again: {step}",
    "no_signal": "No signal from the tool: {step}",
    "phase": "Phase: {phase}",
}
# What a reader of one run looks for, by heading.
SECTIONS = {
    "Mistakes": ("alarm", "mistake", "put_right", "value_rejected", "deadline_passed", "out_of_tries"),
    "Rework": ("taken_back", "rework", "retry", "restarted"),
    "Corrections": ("corrected", "undone", "dismissed", "step_skipped"),
    "Trouble": ("trouble", "acknowledged", "called_off"),
    "Questions": ("question",),
    "Interruptions": ("paused", "resumed", "interrupted", "recovered"),
    "Amendments": ("identified", "amended", "media_removed"),
}
SAID = ("question", "trouble", "acknowledged", "called_off")
FIELDS = {"operator": "operator", "serial": "serial number", "note": "note"}


class StepTitles(dict[str, str]):
    """Each step's title by its id. A step that the task file lacks goes by its id."""

    def __missing__(self, step_id: str) -> str:
        return step_id


def step_titles(record: RunRecord) -> StepTitles:
    return _titles(record.task_source, record.row.task_path)


def basis_words(basis: str) -> str:
    return BASES.get(basis, basis.replace("_", " "))


def entry_words(entry: Entry, titles: StepTitles) -> str:
    """One line for an entry. A kind without a sentence of its own goes by its name."""
    details, step = entry.details, titles[entry.step]
    missing = listed([titles[one] for one in dict.fromkeys(details.get("missing") or ())])
    words = {name: details.get(name) or "" for name in ("outcome", "text", "media", "cause", "phase")}
    words["value"] = details.get("value", words["text"])
    words["fault"] = f"{step}, before: {missing}" if missing else f"{step}, out of turn"
    words["changes"] = ", ".join(f"{label} “{details[name]}”" for name, label in FIELDS.items() if name in details)
    sentence = ENTRIES.get(entry.kind, entry.kind.replace("_", " ").capitalize() + ": {step}")
    if _is_agreement(entry):
        sentence = "Confirmed: {step}"
    parts = [sentence.format(step=step, **words).removesuffix(": ")]
    if entry.kind in ("step", "value") and details.get("basis"):
        parts.append(basis_words(details["basis"]))
    if entry.kind in ("end", "still_open") and missing:
        parts.append(f"missing: {missing}")
    if details.get("out_of_order"):
        parts.append("not in order")
    if details.get("urgent"):
        parts.append("urgent")
    if details.get("by"):
        parts.append(f"by {details['by']}")
    if details.get("message"):
        parts.append(details["message"])
    return "; ".join(parts)


def entry_time(entry: Entry, row: RunRow) -> str:
    """The time into the run, or the date for what has no place on the run's clock."""
    if entry.stamp_s is None and entry.kind in SAID and entry.at <= (row.ended_at or entry.at):
        return clock(max(0.0, entry.at - row.started_at))
    return local_time(entry.at) if entry.stamp_s is None else clock(row.since_start_s(entry.stamp_s))


def sections(record: RunRecord) -> dict[str, list[tuple[str, str]]]:
    """The time and the words of each entry, under each heading of SECTIONS."""
    titles = step_titles(record)
    return {
        heading: [
            (entry_time(entry, record.row), entry_words(entry, titles))
            for entry in record.entries
            if entry.kind in kinds and not _is_agreement(entry) and not _is_in_the_heading(entry, record.row)
        ]
        for heading, kinds in SECTIONS.items()
    }


def outcome_words(row: RunRow) -> str:
    if row.outcome != "completed":
        return row.outcome
    return "completed, right first time" if row.right_first_time else "completed, not right first time"


def facts(record: RunRecord) -> dict[str, str]:
    """Who, what, when and on which version, by label. What was not given is left out."""
    row = record.row
    endings = [entry for entry in record.entries if entry.kind == "end"]
    resumed = [entry.details for entry in record.entries if entry.kind == "recovered"]
    found = {
        "Run": row.id,
        "Task": f"{row.task_name} ({row.task}), version {row.task_version}",
        "Serial number": row.serial,
        "Operator": row.operator,
        "Station": row.station,
        "Played from": row.played and f"{row.played}, a recording in place of the camera",
        "Started": local_time(row.started_at, with_zone=True),
        "Ended": "" if row.ended_at is None else local_time(row.ended_at, with_zone=True),
        "Outcome": outcome_words(row),
        "Cause": endings[-1].details.get("message", "") if endings else "",
        "Task file SHA-256": _versions(row.task_sha256, [one.get("task_sha256", "") for one in resumed]),
        "Fit SHA-256": _versions(row.fit_sha256, [one.get("fit_sha256", "") for one in resumed]),
    }
    return {label: text for label, text in found.items() if text}


def local_time(at: float, with_zone: bool = False) -> str:
    moment = datetime.fromtimestamp(at).astimezone()
    return moment.strftime("%Y-%m-%d %H:%M:%S %Z" if with_zone else "%Y-%m-%d %H:%M:%S")


def clock(seconds: float | None) -> str:
    """A span as m:ss or h:mm:ss, or nothing for None."""
    if seconds is None:
        return ""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}" if minutes >= 60 else f"{minutes}:{rest:02d}"


def _is_agreement(entry: Entry) -> bool:
    """Whether the person only said what the system had already."""
    return entry.kind == "corrected" and entry.details.get("changed") is False


def _is_in_the_heading(entry: Entry, row: RunRow) -> bool:
    """Whether it only gives, at the start, the operator and serial number that the run still has."""
    is_current = all(entry.details.get(name) in (None, "", getattr(row, name)) for name in ("operator", "serial"))
    return entry.kind == "identified" and entry.at - row.started_at < 1 and is_current


def _versions(first: str, later: list[str]) -> str:
    return ", then ".join(filter(None, dict.fromkeys([first, *later])))


@lru_cache(maxsize=64)
def _titles(source: str, path: str) -> StepTitles:
    try:
        return StepTitles({step.id: step.title for step in parse_procedure(source, Path(path)).steps})
    except InputError:
        return StepTitles()
