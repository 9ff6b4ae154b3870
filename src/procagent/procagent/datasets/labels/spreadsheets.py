"""Labels in an Excel or OpenDocument workbook."""

import datetime
import io
from pathlib import Path

from procagent.datasets.csv_tables import LARGEST_TABLE, Row
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_bytes

from .spans import Span, require_one
from .tables import find_header, may_be_minutes_as_hours, spans_under_header

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 2_000_000


def read_spreadsheet(path: Path) -> list[Span]:
    """The labels on the one sheet that has any."""
    sheets = {name: (rows, place) for name, rows in _sheets(path).items() if (place := find_header(rows)) is not None}
    if not sheets:
        raise InputError(f"{path}: no sheet has a header that names a start, an end and a step")
    require_one(path, sheets, "sheets of labels")
    [(rows, place)] = sheets.values()
    spans = spans_under_header(path, rows, place)
    if may_be_minutes_as_hours(rows[place + 1 :], spans):
        raise InputError(
            f"{path}: every time is a whole minute. A spreadsheet takes 1:05 for hours; write 0:01:05, or 65"
        )
    return spans


def _sheets(path: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook

    data, sheets = read_bytes(path, LARGEST_TABLE), {}
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name)
                if (sheet.total_height + 1) * (sheet.total_width + 1) <= MOST_CELLS:
                    rows = enumerate(sheet.to_python(skip_empty_area=False), 1)
                    sheets[name] = [Row(f"{path}, row {number}", list(map(_text, cells))) for number, cells in rows]
    except BaseException as error:  # a panic of the library's is not an Exception
        if isinstance(error, KeyboardInterrupt):
            raise
        raise InputError(f"{path}: this is not a spreadsheet, or it is damaged or encrypted") from None
    return sheets


def _text(cell: object) -> str:
    """A cell as a person would type it."""
    if isinstance(cell, datetime.time):
        return cell.isoformat()
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
