"""Ends learning the moment that a run begins on this machine. What has been worked out so far is kept."""

import os
import threading
import time
from pathlib import Path

from procagent.jobs.progress import note
from procagent_fsm.records.folders import any_live
from procagent_runtime.errors import GAVE_WAY

LOOK_EVERY_S = 0.1


def give_way_to_runs(records: Path) -> None:
    def watch() -> None:
        while not any_live(records):
            time.sleep(LOOK_EVERY_S)
        note("a run is under way, so learning has stopped")
        os._exit(GAVE_WAY)  # the main thread may be deep in a model

    threading.Thread(target=watch, daemon=True).start()
