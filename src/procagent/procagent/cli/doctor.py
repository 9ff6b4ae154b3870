"""`procagent doctor`: checks this machine."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from procagent.doctor.findings import Finding
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import Profile, load_profile

from .options import Json, ProfileName

STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red"}
Device = Annotated[str, typer.Option(help="A number or a name; off or browser skips it. Default: the system's.")]


def doctor(
    camera: Device = "",
    topic: Annotated[str, typer.Option(help="Check this driver's image topic, in place of a camera.")] = "",
    microphone: Device = "",
    loudspeaker: Device = "",
    quick: Annotated[bool, typer.Option("--quick", help="Do not load and time the models.")] = False,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Check ROS, the devices, the models, memory, the GPU and privacy. Exits 1 if a run would not work."""
    from procagent.doctor import devices, resources, speed

    settings, console, failed = load_profile(profile), Console(highlight=False, soft_wrap=True), False
    checks = (
        _check_ros(topic, settings),
        devices.check_camera("off" if topic else camera, settings),
        devices.check_microphone(microphone),
        devices.check_loudspeaker(loudspeaker),
        resources.check_models(settings),
        resources.check_memory(settings),
        speed.check_gpu(),
        iter(()) if quick else speed.check_speed(settings),
    )
    for finding in (finding for check in checks for finding in check):
        failed |= finding.status == "fail"
        if as_json:
            print(json.dumps(asdict(finding)), flush=True)
        else:
            mend = f"\n{'':14}{printable(finding.mend)}" if finding.mend else ""
            status = (f"{finding.status:<6}", STYLES[finding.status])
            console.print(Text.assemble(status, f"{finding.check:<8}{printable(finding.text)}{mend}"))
    raise typer.Exit(int(failed))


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
