"""`procagent doctor`: checks this machine."""

import json
import os
import traceback
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from procagent.doctor.findings import Finding
from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import Profile, default_profile, load_profile

from .options import Json, ProfileName

STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}
Device = Annotated[str, typer.Option(help="A number or a name; off or browser skips it. Default: the system's.")]
Check = Callable[[], Iterator[Finding]]


def doctor(
    camera: Device = "",
    topic: Annotated[str, typer.Option(help="Check this driver's image topic, in place of a camera.")] = "",
    microphone: Device = "",
    loudspeaker: Device = "",
    quick: Annotated[bool, typer.Option("--quick", help="Do not load and time the models.")] = False,
    report: Annotated[
        bool, typer.Option("--report", help="Add a live run, and write a file for a bug report.")
    ] = False,
    report_to: Annotated[str, typer.Option(help="Report, to this new file.")] = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Check ROS, the devices, the models, memory, the GPU and privacy. Exits 1 if a run would not work."""
    from procagent.doctor import bug_report

    settings, failed, file = load_profile(profile), False, None
    if report or report_to:
        path = Path(report_to).expanduser() if report_to else bug_report.default_path()
        file = bug_report.BugReport(path, settings, profile or default_profile())
        file.checking("imports")  # they load native libraries, which is where a new machine often fails
    from procagent.doctor import devices, resources

    checks: list[tuple[str, Check]] = [
        ("ros", partial(_check_ros, topic, settings)),
        ("camera", partial(devices.check_camera, "off" if topic else camera, settings)),
        ("audio", partial(devices.check_microphone, microphone)),
        ("audio", partial(devices.check_loudspeaker, loudspeaker)),
        ("models", partial(resources.check_models, settings)),
        ("memory", partial(resources.check_memory, settings)),
        ("gpu", _check_gpu),
    ]
    if file and not quick:  # before the timings, after which this process may still hold a model's memory
        checks.append(("live", partial(_check_live_run, settings, profile)))
    if not quick:
        checks.append(("speed", partial(_check_speed, settings)))
    for name, check in checks:
        if file:
            file.checking(name)
        for finding in _findings_of(name, check):
            failed |= finding.status == "fail"
            if file:
                file.add(finding)
            _print(finding, as_json)
    if file:
        file.checking(None)
        note(f"the report is in {file.path}; it holds no picture, speech or token")
    raise typer.Exit(int(failed))


def _findings_of(name: str, check: Check) -> Iterator[Finding]:
    """A check's findings. Its own crash is one more, so that the other checks still run."""
    try:
        yield from check()
    except InputError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        text = f"this check crashed with {error!r}, in {place.filename}, line {place.lineno}"
        yield Finding(name, "fail", text, "Run `make setup` again. If that does not help, report it with --report.")


def _print(finding: Finding, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(finding)), flush=True)
        return
    mend = f"\n{'':14}{printable(finding.mend)}" if finding.mend else ""
    status = (f"{finding.status:<6}", STYLES[finding.status])
    line = Text.assemble(status, f"{finding.check:<8}{printable(finding.text)}{mend}")
    Console(highlight=False, soft_wrap=True).print(line)


def _check_gpu() -> Iterator[Finding]:
    from procagent.doctor.speed import check_gpu

    return check_gpu()


def _check_speed(settings: Profile) -> Iterator[Finding]:
    from procagent.doctor.speed import check_speed

    return check_speed(settings)


def _check_live_run(settings: Profile, profile_name: str) -> Iterator[Finding]:
    from procagent.doctor.self_test import check_live_run

    return check_live_run(settings, profile_name)


def _check_ros(topic: str, settings: Profile) -> Iterator[Finding]:
    from procagent.doctor.privacy import check_privacy

    shell = dict(os.environ)
    try:
        from procagent.nodes.probe import probe

        findings, bound = probe(topic, settings)
    except (ImportError, RuntimeError) as error:
        mend = "Source the setup.bash of the ROS 2 that this was built on, and run `make setup`."
        yield Finding("ros", "fail", str(error).strip().partition("\n")[0], mend)
        return
    yield from findings
    yield from check_privacy(shell, bound)
