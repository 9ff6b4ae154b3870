"""Checks that the models are on this machine, and that they fit in its memory."""

import shutil
from collections.abc import Iterator

import psutil

from procagent_runtime.models import store
from procagent_runtime.models.profiles import Profile

from .findings import Finding

GB = 1e9
NODES_GB = 2.5  # Python, torch and ROS in every process
WORKING_SHARE = 1.2  # contexts and buffers, beside the weights
SHARED_GB = 0.45  # a 32 MB segment and a few ports for each node


def check_models(profile: Profile) -> Iterator[Finding]:
    models = {spec.name: spec for spec in profile.all_local_models().values()}
    if missing := [name for name, spec in models.items() if not store.is_ready(spec)]:
        mend = "Run `procagent models --fetch` with the same --profile, or copy them from another machine."
        yield Finding("models", "fail", f"not on this machine: {', '.join(missing)}", mend)
    else:
        yield Finding("models", "ok", f"all {len(models)} are ready")
    for spec in models.values():
        if "non-commercial" in spec.licence:
            mend = "For commercial use, give --profile jetson-commercial."
            yield Finding("models", "warn", f"{spec.name} is under {spec.licence}", mend)


def check_memory(profile: Profile) -> Iterator[Finding]:
    loaded = profile.local_models()
    if not profile.agent.tasks_use_model:
        loaded.pop("agent", None)
    folders = {store.folder_of(spec) for spec in loaded.values()}
    weights = sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())
    memory = psutil.virtual_memory()
    yield judge_memory(NODES_GB + WORKING_SHARE * weights / GB, memory.available / GB, memory.total / GB)
    if (shared_gb := shutil.disk_usage("/dev/shm").free / GB) < SHARED_GB:
        mend = "Start Docker with --shm-size=1g. With no ROS program running, delete /dev/shm/fastrtps_*."
        yield Finding("memory", "warn", f"/dev/shm has {1000 * shared_gb:.0f} MB free, so frames may be lost", mend)


def judge_memory(needed_gb: float, free_gb: float, total_gb: float) -> Finding:
    text = (
        f"a run needs about {needed_gb:.1f} GB with the models that are here; {free_gb:.1f} of {total_gb:.1f} are free"
    )
    if needed_gb > total_gb:
        return Finding("memory", "fail", text, "Choose smaller models, or give the agent a server's `url`.")
    if needed_gb > free_gb:
        return Finding("memory", "warn", text, "Close other programs, or another ProcAgent; on a Jetson, the desktop.")
    return Finding("memory", "ok", text)
