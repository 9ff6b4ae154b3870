"""The system packages of the tests: a sound server, a browser, network namespaces, GStreamer and PostgreSQL."""

import ctypes.util
import os
import shutil
from pathlib import Path

from .shell import SetupError, run

NO_CLUSTER = "/etc/postgresql-common/createcluster.d/procagent.conf"


def _missing() -> list[str]:
    found = {
        "libportaudio2": ctypes.util.find_library("portaudio"),
        "libasound2-plugins": any(Path("/usr/lib").glob("*/alsa-lib/libasound_module_pcm_pulse.so")),
        "pulseaudio": shutil.which("pulseaudio"),
        "pulseaudio-utils": shutil.which("pacat"),
        "chromium": any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
        "iproute2": shutil.which("ip"),
        "gstreamer1.0-tools": shutil.which("gst-launch-1.0"),
        "gstreamer1.0-plugins-good": any(Path("/usr/lib").glob("*/gstreamer-1.0/libgstrtp.so")),
        "gir1.2-gst-rtsp-server-1.0": any(Path("/usr/lib").glob("*/girepository-1.0/GstRtspServer-1.0.typelib")),
        "python3-gi": Path("/usr/lib/python3/dist-packages/gi").is_dir(),
        "postgresql": shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb")),
    }
    return [package for package, there in found.items() if not there]


def install() -> None:
    if not (packages := _missing()):
        return
    if not shutil.which("apt-get"):
        raise SetupError(f"setup: the tests need your system's equivalents of {', '.join(packages)}")
    root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    run("updating the list of system packages", [*apt, "update"])
    if "postgresql" in packages:
        # The tests start their own server. Debian would create one that starts at every boot.
        script = f"mkdir -p {Path(NO_CLUSTER).parent} && echo 'create_main_cluster = false' > {NO_CLUSTER}"
        run("asking for PostgreSQL without a system server", [*root, "sh", "-c", script])
    try:
        # --no-remove: it must fail rather than replace a desktop's own sound server.
        run(
            f"installing {', '.join(packages)}",
            [*apt, "install", "-y", "--no-install-recommends", "--no-remove", *packages],
        )
    finally:
        if "postgresql" in packages:
            run("restoring PostgreSQL's default", [*root, "rm", "-f", NO_CLUSTER])
