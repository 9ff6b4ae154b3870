"""The folders of shipped data, downloads, journals and run records, and what kind of machine this is."""

import os
import sys
from pathlib import Path

from procagent_runtime.errors import InputError


def config_dir() -> Path:
    """The installed copy of `config/`: profiles, models, shipped tasks and the demo."""
    return share_dir("procagent_runtime") / "config"


def share_dir(package: str) -> Path:
    """The share/ folder of an installed package, found without importing ROS."""
    for prefix in [*os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep), sys.prefix]:
        folder = Path(prefix, "share", package)
        if prefix and folder.is_dir():
            return folder
    raise InputError(f"{package} is not installed: run `make setup`, then source install/setup.bash")


def cache_dir() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "procagent")
    return Path(os.environ.get("PROCAGENT_CACHE") or default).expanduser().absolute()


def journals_dir() -> Path:
    default = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state", "procagent")
    return Path(os.environ.get("PROCAGENT_JOURNALS") or default).expanduser().absolute()


def records_dir() -> Path:
    default = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "procagent")
    return Path(os.environ.get("PROCAGENT_RECORDS") or default).expanduser().absolute()


def models_dir() -> Path:
    return Path(os.environ.get("PROCAGENT_MODELS") or cache_dir() / "models").expanduser().absolute()


def on_jetson() -> bool:
    return Path("/etc/nv_tegra_release").exists()


def has_gpu() -> bool:
    return on_jetson() or Path("/dev/nvidiactl").exists()
