"""Made-up run records."""

import hashlib
import time

from procagent_fsm.records.run_record import Entry, ReportRow

from .support import task_text

SOURCE = task_text({"id": "seal", "title": "fit the seal"}, {"id": "bolt", "title": "tighten the bolt"})
REPORT = (ReportRow("seal", "seen", 1001.0, 1005.0), ReportRow("bolt", "told", 1006.0, 1016.0, "12.5 Nm"))


def sha256(source):
    return hashlib.sha256(source.encode()).hexdigest()


def add_run(records, run_id, *entries, at=None, outcome="completed", report=REPORT, source=SOURCE, **fields):
    """Without an outcome, the run is left open."""
    at = time.time() if at is None else at
    known = {name: fields.pop(name) for name in ("operator", "serial") if name in fields}
    heading = {"task": "sample", "task_name": "Sample", "task_version": 1, "task_sha256": sha256(source)}
    heading |= {"fit_sha256": "", "task_path": "task.yaml", "station": "bench 1", "played": ""} | fields
    whole = [Entry("started", details=heading, at=at, stamp_s=1000.0), Entry("identified", details=known, at=at)]
    ending = [Entry("end", details={"outcome": outcome}, at=at + 20, stamp_s=1020.0)] if outcome else []
    return records.add(run_id, [*whole, *entries, *ending], report, {sha256(source): source})


def question(text, step="seal"):
    return Entry("question", step, {"text": text, "intent": "how"}, 1002.0, by_person=True)


def mistake():
    return Entry("mistake", "bolt", {"missing": ["seal"]}, 1003.0, by_person=True)
