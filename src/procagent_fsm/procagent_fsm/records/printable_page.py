"""One run as a page to print or to file: a single HTML file, with its pictures inside it."""

from pathlib import Path

import jinja2

from procagent_runtime.io.images import data_url

from . import wording
from .frames import frame_at
from .run_record import RunRecord
from .step_times import DONE_BASES, timed_steps

ALWAYS_SHOWN = ("Mistakes", "Rework", "Corrections", "Trouble")  # that there was none is worth printing


def printable_page(record: RunRecord, folder: Path | None = None) -> str:
    """With the station's records `folder`, each step has a frame from its middle, if pictures were kept."""
    pictures = []
    for one in record.row.report:
        stamps = [stamp_s for stamp_s in (one.began_s, one.done_s) if stamp_s is not None]
        jpeg = frame_at(folder, record.row.id, sum(stamps) / len(stamps)) if folder and stamps else None
        pictures.append(data_url(jpeg) if jpeg else "")
    loader = jinja2.PackageLoader("procagent_fsm.records", "")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    sections = wording.sections(record)
    return pages.get_template("printable_page.html").render(
        row=record.row,
        facts=wording.facts(record),
        steps=timed_steps(record),
        pictures=pictures,
        sections={heading: lines for heading, lines in sections.items() if lines or heading in ALWAYS_SHOWN},
        done_bases=DONE_BASES,
        basis_words=wording.basis_words,
        clock=wording.clock,
    )
