"""What a run's record says was being done at each moment, and which of that the person vouched for."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from procagent_fsm.model.events import DONE
from procagent_fsm.records.run_record import ReportRow, RunRecord

VOUCHED_FOR = ("told", "signalled")
# After one of these, nobody knows what the person has been doing since their last "done".
DISTURBANCES = ("paused", "resumed", "mistake", "taken_back", "withdrawn", "undone", "restarted", "trouble", "retry")
ABOUT_ANOTHER_STEP = ("step", "withdrawn", "step_skipped", "taken_back", "undone", "mistake", "dismissed")
SHORTEST_S = 0.3


@dataclass(frozen=True)
class Piece:
    """One repetition of a step, in seconds from the first picture."""

    step: str
    start_s: float
    end_s: float
    is_confirmed: bool  # otherwise it is the system's own guess
    is_whole: bool = True  # no pause, mistake or rework cut into it, so it shows how long the step takes


def pieces_of(record: RunRecord, origin_s: float, steps: Collection[str]) -> list[Piece]:
    """The repetitions that stood at the run's end, in order. Only those of `steps` can be confirmed."""
    disturbed = [one for one in _stamped(record) if one[1] in DISTURBANCES]
    finished = _finished_by_their_word(record)
    faulty = {step for one in record.entries if one.kind == "mistake" for step in (one.step, *one.details["missing"])}
    rows, numbers, pieces, last_s = _counted(record), Counter[str](), [], origin_s
    for place, row in enumerate(rows):
        numbers[row.step] += 1
        if row.began_s is None or row.done_s is None or row.basis == "timed":
            continue  # a timer runs beside other work
        start_s, end_s, is_claim = max(row.began_s, last_s), row.done_s, row.began_s == row.done_s
        is_confirmed = row.basis in VOUCHED_FOR or (row.step, numbers[row.step]) in finished
        if is_claim:
            # It was done at some time since the step before. That says little, if another was claimed with it.
            later = [one for one in rows[place + 1 :] if one.began_s is not None]
            start_s, end_s = last_s, min([end_s, *(one.began_s for one in later if one.began_s is not None)])
            is_confirmed &= not any(one.began_s == one.done_s == row.done_s for one in later)
        cuts = [stamp_s for stamp_s, _ in disturbed if start_s < stamp_s < end_s]
        start_s, last_s = max([start_s, *cuts]), max(last_s, end_s)
        is_confirmed &= row.step in steps and row.step not in faulty and end_s - start_s >= SHORTEST_S
        is_whole = not (cuts or is_claim)
        pieces.append(Piece(row.step, start_s - origin_s, max(start_s, end_s) - origin_s, is_confirmed, is_whole))
    return pieces


def _finished_by_their_word(record: RunRecord) -> set[tuple[str, int]]:
    """The repetitions that the camera began, and whose end the person told. They keep the basis `seen`.

    One that merely ended because they spoke of another step is not among them.
    """
    about_others = {one.at for one in record.entries if one.kind in ABOUT_ANOTHER_STEP}
    endings = {(one.step, one.details["number"]): one for one in record.entries if one.kind == "done"}
    return {repetition for repetition, one in endings.items() if one.by_person and one.at not in about_others}


def _counted(record: RunRecord) -> list[ReportRow]:
    """The rows that have a repetition's number."""
    bases = {"skipped", *(basis.value for basis in DONE)}
    return [row for row in record.row.report if row.basis in bases]


def _stamped(record: RunRecord) -> list[tuple[float, str]]:
    """The stamp and the kind of each entry. One that has no stamp is dated from the last that has."""
    found, offset_s = [], None
    for entry in record.entries:
        if entry.stamp_s is not None:
            offset_s = entry.stamp_s - entry.at
        if offset_s is not None:
            found.append((entry.at + offset_s, entry.kind))
    return found
