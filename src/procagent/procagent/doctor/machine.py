"""Facts about this machine, for a bug report. Of the environment, only the settings that are named here are taken."""

import os
import platform
import shutil
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import psutil

from procagent_runtime.errors import InputError
from procagent_runtime.host import jetson, network
from procagent_runtime.host.paths import share_dir
from procagent_runtime.models import store
from procagent_runtime.models.profiles import Profile

ROS_PACKAGES = ("procagent", "rclpy", "launch_ros", "rmw_fastrtps_cpp", "rmw_cyclonedds_cpp", "rmw_zenoh_cpp")
DDS_SETTINGS = (
    network.SETTING,
    *network.OVERRIDES,
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "RMW_IMPLEMENTATION",
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_DOMAIN_ID",
)
SYSTEM_FILES = {
    "board": "/proc/device-tree/model",
    "jetson_linux": "/etc/nv_tegra_release",
    "power_mode": "/var/lib/nvpmodel/status",
    "gpu_driver": "/proc/driver/nvidia/version",
    "cores_online": "/sys/devices/system/cpu/online",
}


def versions() -> dict[str, object]:
    found: dict[str, object] = {"system": platform.platform(), "python": platform.python_version()}
    with suppress(OSError):
        found["distribution"] = platform.freedesktop_os_release()["PRETTY_NAME"]
    found["ros"] = os.environ.get("ROS_DISTRO") or "jazzy, from wheels"
    for package in ROS_PACKAGES:
        with suppress(InputError, OSError):
            found[package] = ElementTree.parse(share_dir(package) / "package.xml").findtext("version")
    # Of two with one name, the first on the path is the one that is imported.
    installed = {str(one.metadata["Name"]): one.version for one in reversed(list(metadata.distributions()))}
    return found | {"python_packages": dict(sorted(installed.items()))}


def devices() -> dict[str, object]:
    cameras = sorted(Path("/sys/class/video4linux").glob("video*"))
    return {
        **{name: text for name, path in SYSTEM_FILES.items() if (text := _text(Path(path)))},
        "cores_allowed": len(os.sched_getaffinity(0)),
        "memory_gb": round(psutil.virtual_memory().total / 1e9, 1),
        "sensors": jetson.read_board(),
        "cameras": {f"/dev/{camera.name}": _text(camera / "name") for camera in cameras},
        "sound_cards": _text(Path("/proc/asound/cards")).splitlines(),
    }


def dds(shell: Mapping[str, str]) -> dict[str, object]:
    confined = dict(shell)
    network.confine(confined)
    return {
        "middleware": network.middleware(shell),
        "in_the_shell": {name: shell[name] for name in DDS_SETTINGS if name in shell},
        "in_a_node": {name: confined[name] for name in DDS_SETTINGS if name in confined},
        "rmem_max": _text(network.RECEIVE_BUFFER_LIMIT),
        "shared_memory_free_mb": shutil.disk_usage("/dev/shm").free // 10**6,
    }


def models(profile: Profile) -> dict[str, object]:
    return {
        role: {"name": spec.name, "revision": spec.revision, "on_this_machine": store.is_ready(spec)}
        for role, spec in profile.all_local_models().items()
    }


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return ""
