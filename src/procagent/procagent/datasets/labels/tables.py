"""Labels in a table: with a header, as BORIS's starts and stops, or as Audacity and ELAN write them, with none."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, pairwise
from pathlib import Path

from procagent.datasets.csv_tables import Row, rows_under
from procagent_runtime.errors import InputError

from . import columns
from .columns import Header, TimeColumn
from .spans import TIME, Span, require_one, require_seconds, seconds, span

MOST_TITLE_ROWS = 100
PROSE = re.compile(r"^(\d+[.)]|[-*\N{BULLET}])\s|\w[.!?]$")
VIA_LABEL = "TEMPORAL-SEGMENTS"
ELAN_TIMES = 3  # cells before the label, at the least


def find_header(rows: Sequence[Row]) -> int | None:
    """The place of the first row that names a time and a label."""
    for place, row in enumerate(rows[:MOST_TITLE_ROWS]):
        header = Header(row.cells)
        is_of_events = header.named(columns.EVENT_KINDS) is not None and header.named(("time",)) is not None
        if len(row.cells) > 1 and (header.times("start") or is_of_events) and header.label() is not None:
            return place
    return None


def is_table(rows: Sequence[Row]) -> bool:
    """Whether the rows are meant as labels, whatever may be wrong with them. A document's table follows its prose."""
    filled = [row for row in rows if any(row.cells)]
    if (place := find_header(filled)) is None:
        place = next((i for i, row in enumerate(filled) if _count_times(row)), len(filled))
        is_timed = all(_count_times(row) >= 2 for row in filled[place:])
    else:
        is_timed = any(map(_count_times, filled[place:]))
    has_prose = any(PROSE.search(" ".join(row.cells).strip()) for row in filled[:place])
    return place < len(filled) and is_timed and not has_prose


def spans_under_header(path: Path, rows: Sequence[Row], place: int) -> list[Span]:
    header, body = Header(rows[place].cells), rows_under(path, rows, place)
    _require_one_recording(path, header, [row for row in body if sum(map(bool, row.cells)) > 2])
    if (start := header.times("start")) is None:
        return _paired_events(header, body)
    end, label = header.times("end") or header.times("duration"), header.label()
    if end is None or label is None:
        raise InputError(f"{rows[place].place}: there is no column for the end; each row needs an end or a duration")
    spans, start, end, label = [], start.beside(end), end.beside(start), _with_words(header, body, label)
    _require_plain_unit(rows[place].place, header, body, start)
    for row in body:
        start_s, end_s = _time(header, start, row), _time(header, end, row)
        end_s = end_s if header.times("end") else round(start_s + end_s, 9)
        spans.append(span(row.place, start_s, end_s, _label(row.cells[label])))
    if start.unit_s == 1 and not any(":" in row.cells[start.place] for row in body):
        require_seconds(path, spans)
    perhaps, is_ours = header.named(columns.PERHAPS_RECORDINGS), header.is_ours
    for other in set(range(len(header.cells))) - {start.place, end.place, label}:
        names = [row.cells[other] for row in body]
        if other == perhaps or (not is_ours and _is_in_blocks_that_start_again(names, spans)):
            _require_no_overlap(path, names, spans)
    return spans


def may_be_minutes_as_hours(rows: Sequence[Row], spans: Sequence[Span]) -> bool:
    """Whether every time is a whole minute on a clock, as after a spreadsheet has taken 1:05 for hours."""
    has_clock_times = any(cell.count(":") == 2 for row in rows for cell in row.cells)
    return has_clock_times and len(spans) > 2 and not any(one.start_s % 60 or one.end_s % 60 for one in spans)


def spans_without_header(path: Path, rows: Sequence[Row]) -> list[Span] | None:
    """None if the rows are neither Audacity's start, end and label, nor ELAN's tier, times and label."""
    body = [row for row in rows if any(row.cells) and row.cells[0] != "\\"]  # Audacity's rows of frequencies
    body = list(dropwhile(lambda row: not any(map(TIME.fullmatch, row.cells)), body))  # a title
    if body and TIME.fullmatch(body[0].cells[0]) and all(len(row.cells) > 1 and not any(row.cells[3:]) for row in body):
        spans = [_span_of(row, row.cells[:2], "".join(row.cells[2:])) for row in body]
        require_seconds(path, spans)
        return spans
    if not body or any(len(row.cells) <= ELAN_TIMES or not TIME.fullmatch(row.cells[-2]) for row in body):
        return None
    require_one(path, dict.fromkeys(row.cells[0] for row in body), "tiers")
    spans = []
    for row in body:
        times = [cell for cell in row.cells[1:-1] if TIME.fullmatch(cell)]
        # It may give each time in several forms, and only these two cannot be taken for another.
        alike = [cell for cell in times if ":" in cell] or [cell for cell in times if "." in cell]
        if len(alike) < 2:
            raise InputError(f"{row.place}: export the begin and the end as hh:mm:ss.ms, or give the .eaf file")
        spans.append(_span_of(row, alike, row.cells[-1]))
    return spans


def _count_times(row: Row) -> int:
    return sum(bool(TIME.fullmatch(cell)) for cell in row.cells)


def _require_one_recording(path: Path, header: Header, body: Sequence[Row]) -> None:
    """A column tells recordings apart if it is called so, or holds the names of their files."""
    for place in range(len(header.cells)):
        names = dict.fromkeys(filter(None, (row.cells[place] for row in body)))
        if place == header.named(columns.RECORDINGS) or all(map(columns.RECORDING_FILE.fullmatch, names)):
            require_one(path, names, "recordings")


def _is_in_blocks_that_start_again(names: Sequence[str], spans: Sequence[Span]) -> bool:
    """Whether a column has a few values, each in one stretch of rows that goes back in time, as trials would."""
    changes = [i for i in range(1, len(names)) if names[i] != names[i - 1]]
    goes_back = all(spans[i].start_s < spans[i - 1].start_s for i in changes)
    return goes_back and len(changes) + 1 == len(set(names)) <= len(names) / 2


def _with_words(header: Header, body: Sequence[Row], label: int) -> int:
    """The column of labels, or the one that describes them if they only number the rows."""
    is_numbered = {row.cells[label] for row in body} == {str(number) for number in range(1, len(body) + 1)}
    if not is_numbered or header.is_ours or (described := header.named(columns.LABELS[1:])) is None:
        return label
    texts = {row.cells[described] for row in body}
    return described if len(texts) > 1 and all(texts) else label


def _require_plain_unit(place: str, header: Header, body: Sequence[Row], start: TimeColumn) -> None:
    if re.search(r"m[.,]s", start.name, re.IGNORECASE) and not any(":" in row.cells[start.place] for row in body):
        raise InputError(f"{place}: under {start.name}, 1.2 could be 1:02 or 1:20; write the times as in 1:20")
    is_whole = len(body) > 2 and all(row.cells[start.place].isdigit() for row in body)
    if is_whole and not start.states_unit and header.named(columns.RATES) is not None:
        raise InputError(f"{place}: beside a frame rate, {start.name} may count frames; call it start_frame or start_s")


def _span_of(row: Row, times: Sequence[str], label: str) -> Span:
    return span(row.place, seconds(row.place, "the start", times[0]), seconds(row.place, "the end", times[1]), label)


def _time(header: Header, column: TimeColumn, row: Row) -> float:
    unit_s = column.unit_s
    if unit_s == columns.FRAMES:
        rate = header.named(columns.RATES)
        if rate is None or not (fps := seconds(row.place, "the rate", row.cells[rate])):
            raise InputError(f"{row.place}: {column.name} counts frames, and no rate is known; add a column fps")
        unit_s = 1 / fps
    text = row.cells[column.place]
    if unit_s == columns.HOURS and text.count(":") == 1:
        text += ":00"
    return seconds(row.place, column.name, text, unit_s)


def _label(cell: str) -> str:
    """VIA puts it in a JSON object."""
    with suppress(ValueError, AttributeError, TypeError, RecursionError):
        attributes = json.loads(cell)
        [value] = [attributes[VIA_LABEL]] if VIA_LABEL in attributes else attributes.values()
        return str(value)
    return cell


def _paired_events(header: Header, body: Sequence[Row]) -> list[Span]:
    kind, time, label = header.named(columns.EVENT_KINDS), header.named(("time",)), header.label()
    assert kind is not None and time is not None and label is not None
    spans, begun = [], dict[str, tuple[float, str]]()
    for row in body:
        t_s, name, event = seconds(row.place, "the time", row.cells[time]), row.cells[label], row.cells[kind].upper()
        if event == "START" and name not in begun:
            begun[name] = (t_s, row.place)
        elif event == "STOP" and name in begun:
            spans.append(span(row.place, begun.pop(name)[0], t_s, name))
        elif event == "POINT":
            spans.append(Span(t_s, t_s, name))
        else:
            raise InputError(f"{row.place}: '{event[:20]}' of '{name[:60]}' has no partner; each START needs one STOP")
    for name, (_, place) in begun.items():
        raise InputError(f"{place}: '{name[:60]}' starts here, and never stops")
    return spans


def _require_no_overlap(path: Path, names: Sequence[str], spans: Sequence[Span]) -> None:
    """Rows that overlap, and differ in such a column, are of several recordings."""
    ordered = sorted(zip(spans, names, strict=True), key=lambda pair: pair[0].start_s)
    clashes = sum(a.end_s > b.start_s and first != second for (a, first), (b, second) in pairwise(ordered))
    if clashes > len(spans) / 4:
        require_one(path, dict.fromkeys(filter(None, names)), "recordings")
