"""`procagent runs sync`: brings the pool up to date with this station."""

import json

from procagent.cli.options import Json
from procagent.jobs.progress import note

from . import options


def sync(as_json: Json = False) -> None:
    """Send the pool what it lacks of this station's records, and exchange deletions with it."""
    from procagent_fsm.records.store import RunFilter, StationRecords

    pool, station = options.open_pool(), StationRecords()
    if station.exists():
        station.close_abandoned()
        sent = pool.sync(station)
    else:
        pool.page(RunFilter(), 1)  # so that a new station can try its setting
        note(options.NO_RECORDS)
        sent = 0
    if as_json:
        print(json.dumps({"sent": sent}))
    else:
        note(f"sent {sent} {'run' if sent == 1 else 'runs'} to {pool.database.name}")
