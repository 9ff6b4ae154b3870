"""The file of `procagent doctor --report`."""

import json
import os
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from procagent.jobs.destinations import check_new
from procagent_runtime.host.addresses import without_secrets_in
from procagent_runtime.io.files import replace_whole, unused
from procagent_runtime.models.profiles import Profile

from . import machine
from .findings import Finding

FORMAT = 1


def default_path() -> Path:
    return unused(Path(datetime.now().strftime("procagent_report_%Y-%m-%d_%H-%M-%S.json")))


class BugReport:
    """Written anew before and after each check, so that it shows how far the doctor got if a library kills it."""

    def __init__(self, path: Path, profile: Profile, profile_name: str) -> None:
        check_new(path, "file")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._findings: list[dict[str, str]] = []
        self._facts = {
            "format": FORMAT,
            "written": datetime.now().astimezone().isoformat(timespec="seconds"),
            "unfinished_check": None,
            "findings": self._findings,
            "profile": profile_name,
            "models": machine.models(profile),
            "dds": machine.dds(os.environ),
            "devices": machine.devices(),
            "versions": machine.versions(),
        }

    def checking(self, check: str | None) -> None:
        """Notes the check that begins now; None after the last."""
        self._facts["unfinished_check"] = check
        self._write()

    def add(self, finding: Finding) -> None:
        self._findings.append(asdict(finding))
        self._write()

    def _write(self) -> None:
        replace_whole(self.path, json.dumps(_without_secrets(self._facts), indent=2).encode() + b"\n")


def _without_secrets(value: object) -> object:
    """Cuts addresses down to their hosts, and takes the user's name out of paths."""
    if isinstance(value, dict):
        return {key: _without_secrets(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_without_secrets(one) for one in value]
    if isinstance(value, str):
        return without_secrets_in(value).replace(f"{Path.home()}/", "~/")
    return value
