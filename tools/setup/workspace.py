"""The virtual environment, the colcon build and the `procagent` launcher."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from importlib import metadata

from .shell import PYTHON, ROOT, VENV, SetupError, digest, once, run

UNDERLAY = VENV / ".underlay"
PATH_VARIABLES = ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH", "COLCON_PREFIX_PATH", "PYTHONPATH", "LD_LIBRARY_PATH")


def forget_own_paths() -> None:
    """Makes a shell that has sourced this workspace look like one that has not."""
    os.environ.pop("_ROS_WHEELS_BOOTSTRAP_COMPLETE", None)
    for name in PATH_VARIABLES:
        paths = [path for path in os.environ.pop(name, "").split(":") if path and not path.startswith(f"{ROOT}/")]
        if paths:
            os.environ[name] = ":".join(paths)


def install() -> None:
    """Sets up all but llama-cpp-python."""
    underlay = find_underlay()
    make_venv(underlay)
    install_packages(underlay)
    build(underlay)
    write_launcher()


def find_underlay() -> str:
    """The prefix of the ROS 2 to build on, or "" for the wheels."""
    if os.environ.get("ROS_DISTRO") and os.environ.get("AMENT_PREFIX_PATH"):
        return os.environ["AMENT_PREFIX_PATH"].split(":")[-1]
    earlier = UNDERLAY.read_text() if UNDERLAY.exists() else ""
    if earlier:
        raise SetupError(f"setup: this workspace is built on {earlier}: source its setup.bash, or run `make clean`")
    if platform.machine() != "x86_64":
        raise SetupError("setup: the ROS wheels are for x86_64 only: install ROS 2 and source its setup.bash first")
    return ""


def make_venv(underlay: str) -> None:
    """Makes .venv, unless there is one for this underlay."""
    if not (3, 10) <= sys.version_info[:2] <= (3, 12):
        raise SetupError(f"setup: Python 3.10 to 3.12 is needed, not {platform.python_version()}: pass PYTHON= to make")
    if PYTHON.exists() and UNDERLAY.exists() and UNDERLAY.read_text() == underlay:
        return
    for folder in (VENV, ROOT / "build", ROOT / "install"):
        shutil.rmtree(folder, ignore_errors=True)
    # A system ROS brings its Python packages, and on a Jetson NVIDIA's torch, from the system.
    run("making .venv", [sys.executable, "-m", "venv", *(["--system-site-packages"] if underlay else []), VENV])
    UNDERLAY.write_text(underlay)


def _system_pins() -> list[str]:
    """Keeps pip from shadowing the system's torch, or the NumPy that its ROS was compiled against."""
    pins = []
    for name in ("torch", "torchvision", "torchaudio", "numpy"):
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
        pins.append(f"numpy=={version.split('.')[0]}.*" if name == "numpy" else f"{name}=={version}")
    return pins


def install_packages(underlay: str) -> None:
    lists = ("base", "dev", *([] if underlay else ["ros-wheels", "ros-build"]))
    files = [ROOT / "requirements" / f"{name}.txt" for name in lists]
    pins = _system_pins() if underlay else []
    with once("packages", digest([file.read_text() for file in files], pins)) as needed:
        if needed:
            constraints = VENV / "constraints.txt"
            constraints.write_text("\n".join(pins))
            requirements = [word for file in files for word in ("-r", file)]
            run(
                "installing Python packages (torch is several GB)",
                [PYTHON, "-m", "pip", "install", "--no-compile", "-c", constraints, *requirements],
            )


def build(underlay: str) -> None:
    # Python files are linked, not copied, so only these changes need a new build.
    sources = sorted(path for path in (ROOT / "src/procagent_msgs").rglob("*") if path.is_file())
    sources += sorted([*ROOT.glob("src/*/setup.*"), *ROOT.glob("src/*/package.xml")])
    data = sorted([*ROOT.glob("config/**/*.*"), *ROOT.glob("launch/*.py")])
    with once("build", digest([path.read_bytes() for path in sources], sources, data)) as needed:
        if needed or not (ROOT / "install/setup.sh").exists():
            # Links to data files that have gone would break the build.
            for stale in (*ROOT.glob("build/*/config"), *ROOT.glob("install/*/share/*/config")):
                subprocess.run(["find", str(stale), "-xtype", "l", "-delete"], check=True)
            prefix = {} if underlay else {"AMENT_PREFIX_PATH": str(VENV), "CMAKE_PREFIX_PATH": str(VENV)}
            # Humble would otherwise take any python3.6 on the path, such as one of pyenv's.
            interpreter = ["--cmake-args", f"-DPYTHON_EXECUTABLE={PYTHON}"]
            run(
                "building the workspace",
                [PYTHON, "-m", "colcon", "build", "--base-paths", "src", "--symlink-install", *interpreter],
                {**prefix, "VIRTUAL_ENV": str(VENV)},
            )


def write_launcher() -> None:
    """Writes `.venv/bin/procagent`, which sources the workspace itself, so it works from any shell and folder."""
    launcher = VENV / "bin/procagent"
    setup, command = (shlex.quote(str(ROOT / "install" / name)) for name in ("setup.sh", "procagent/lib/procagent"))
    text = f'#!/bin/sh\n. {setup}\nexec {shlex.quote(str(PYTHON))} {command}/procagent "$@"\n'
    if not launcher.exists() or launcher.read_text() != text:
        launcher.write_text(text)
        launcher.chmod(0o755)
