"""Groups captions into activities and phases, and writes summary.md, which shows them to people."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from urllib.parse import quote

from .records import Activity, CaptionRow, Manifest, Phase, Stretch, micros


def hierarchy(captions: Sequence[CaptionRow]) -> list[Activity]:
    activities = []
    for name, group in groupby(captions, lambda row: row.activity):
        rows = list(group)
        phases = [_phase(phase, list(part)) for phase, part in groupby(rows, lambda row: row.phase)]
        activities.append(Activity(**_stretch(name, rows), phases=phases))
    return activities


def page(manifest: Manifest) -> str:
    counts, origin_us = manifest.counts, micros(manifest.started_at)
    lines = [
        f"# Demonstration {_text(manifest.session_id)}",
        "",
        f"- Status: {manifest.status}",
        f"- Started: {manifest.started_at}",
        f"- Frames: {counts.frames}; transcripts: {counts.transcripts}; captions: {counts.captions}",
        "",
        "A model wrote these captions and groups. They may be wrong, and are not a list of steps: check the frames.",
        "",
        "| Level | Time range | Summary | Latest delta | Evidence |",
        "|---|---|---|---|---|",
    ]
    for activity in manifest.hierarchy:
        lines.append(f"| Activity | {_range(activity, origin_us)} | **{_text(activity.name)}** | | |")
        for phase in activity.phases:
            link = f"[frame {phase.evidence_frame_id}]({quote(phase.evidence_path)})"
            cells = f"{_text(phase.name)}: {_text(phase.summary)} | {_text(phase.latest_delta)}"
            lines.append(f"| Phase | {_range(phase, origin_us)} | {cells} | {link} |")
    return "\n".join([*lines, ""])


def _stretch(name: str, rows: Sequence[CaptionRow]) -> dict[str, Any]:
    first_us, last_us = rows[0].frame_timestamp_us, rows[-1].frame_timestamp_us
    return {"name": name, "started_at_us": first_us, "ended_at_us": last_us, "caption_count": len(rows)}


def _phase(name: str, rows: Sequence[CaptionRow]) -> Phase:
    last = rows[-1]
    return Phase(
        **_stretch(name, rows),
        summary=last.caption,
        latest_delta=last.delta,
        evidence_frame_id=last.frame_id,
        evidence_path=last.frame_path,
    )


def _range(stretch: Stretch, origin_us: int) -> str:
    seconds = (max(0, t_us - origin_us) // 1_000_000 for t_us in (stretch.started_at_us, stretch.ended_at_us))
    return " to ".join(f"{s // 3600:02d}:{s // 60 % 60:02d}:{s % 60:02d}" for s in seconds)


def _text(text: str) -> str:
    """The text escaped for Markdown, so that it can make no link, tag or table cell."""
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
