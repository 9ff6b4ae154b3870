"""Tests on the oldest versions that the project claims: Python 3.10, and the lower bounds of requirements/base.txt.

python -m tools.oldest quick    the tests that need neither torch nor ROS
python -m tools.oldest all      `make test-suite`, in a copy of the checkout; on a ROS install if one is sourced
python -m tools.oldest jetson   only resolves the requirements, for each JetPack
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "build/oldest"
UV = Path(sys.executable).with_name("uv")
HEAVY = ("coqui-tts", "open_clip_torch", "timm", "torch", "transformers")
TEST_TOOLS = ("hypothesis", "openpyxl", "pytest", "pytest-timeout")
QUICK_TESTS = (
    "tests/fsm/formats/test_task_file.py",
    "tests/fsm/model",
    "tests/fsm/records/test_store.py",
    "tests/perception/sources",
    "tests/procagent/datasets/test_labels.py",
    "tests/procagent/datasets/test_step_files.py",
    "tests/procagent/doctor/test_privacy.py",
    "tests/runtime/io/test_image_decoding.py",
)
# Each one's Python and C library, and what `make setup` keeps of the system's packages there.
JETPACKS = {
    "6": ("3.10", "2_35", ("torch==2.8.0", "torchvision==0.23.0", "torchaudio==2.8.0", "numpy==1.*")),
    "7": ("3.12", "2_39", ("numpy==1.*",)),
}
SOURCE_ONLY = ("docopt", "empy", "monotonic-alignment-search", "srt")  # pip builds these, in seconds


def oldest_requirements() -> list[str]:
    lines = (ROOT / "requirements/base.txt").read_text().splitlines()
    kept = "torch" if "ROS_DISTRO" in os.environ else "#"  # on a ROS install, `make setup` keeps the system's torch
    return [line if line.startswith(kept) else re.sub(r">=([\w.]+).*", r"==\1", line) for line in lines]


def run(*command: object, **env: str) -> None:
    if status := subprocess.run([str(word) for word in command], cwd=ROOT, env=os.environ | env).returncode:
        sys.exit(status)


def oldest_python() -> str:
    """A Python 3.10: this one, the system's or pyenv's, or else one that uv downloads."""
    if sys.version_info[:2] == (3, 10):
        return os.path.realpath(sys.executable)
    command = [str(UV), "run", "--no-project", "--isolated", "--python=3.10", "python", "-c"]
    asking = "import os, sys; print(os.path.realpath(sys.executable))"
    return subprocess.check_output([*command, asking], env=os.environ | {"PYENV_VERSION": "3.10"}, text=True).strip()


def test_quickly() -> None:
    venv = FOLDER / "quick"
    light = [line for line in oldest_requirements() if not line.startswith(("#", *HEAVY))]
    run(UV, "venv", "--quiet", "--allow-existing", "--python", oldest_python(), venv)
    run(UV, "pip", "install", "--quiet", "--python", venv, *light, *TEST_TOOLS)
    sources = os.pathsep.join(str(path.parent) for path in ROOT.glob("src/*/setup.py"))
    data = str(ROOT / "install/procagent_runtime")
    run(venv / "bin/python", "-m", "pytest", *QUICK_TESTS, PYTHONPATH=sources, AMENT_PREFIX_PATH=data)


def test_everything() -> None:
    """The copy keeps its own .venv and build from one run to the next."""
    copy = FOLDER / "checkout"
    for old in copy.glob("*"):
        if old.is_dir() and old.name not in (".venv", "build", "install"):
            shutil.rmtree(old)
    shutil.copytree(ROOT, copy, symlinks=True, dirs_exist_ok=True, ignore=_not_sources)
    (copy / "requirements/base.txt").write_text("\n".join(oldest_requirements()))
    for name, unwanted in (("ros-wheels", "numpy"), ("dev", "import-linter")):  # both would need newer versions
        file = copy / f"requirements/{name}.txt"
        file.write_text(re.sub(rf"(?m)^{unwanted}.*\n", "", file.read_text()))
    data = os.environ.get("PROCAGENT_TEST_DATA") or str(ROOT.parent / "shared/data")
    run("make", "-C", copy, "test-suite", f"PYTHON={oldest_python()}", PROCAGENT_TEST_DATA=data)


def _not_sources(folder: str, names: list[str]) -> list[str]:
    made = ("build", "install", "log") if Path(folder) == ROOT else ()
    return [name for name in names if name.startswith(".") or name in ("__pycache__", *made)]


def resolve_for_jetsons() -> None:
    """Fails unless every package has a wheel for aarch64 beside the system's torch, and none of them is part of ROS."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    for jetpack, (python, libc, kept) in JETPACKS.items():
        constraints, resolved = FOLDER / "kept.txt", FOLDER / f"jetpack-{jetpack}.txt"
        constraints.write_text("\n".join(kept))
        resolved.unlink(missing_ok=True)  # or uv would prefer its versions
        target = [f"--python-version={python}", f"--python-platform=aarch64-manylinux_{libc}"]
        wheels = ["--only-binary=:all:", *(f"--no-binary={name}" for name in SOURCE_ONLY)]
        lists = ["requirements/base.txt", "requirements/dev.txt", "--constraint", constraints]
        run(UV, "pip", "compile", "--quiet", *lists, *target, *wheels, "--output-file", resolved)
        names = re.findall(r"(?m)^([\w.-]+)==", resolved.read_text())
        if of_ros := [name for name in names if name.startswith(("ros-", "rcl", "rosidl", "ament"))]:
            sys.exit(f"JetPack {jetpack}: {', '.join(of_ros)} would replace part of the system's ROS")
        print(f"JetPack {jetpack}: {len(names)} packages resolve; see {resolved.relative_to(ROOT)}")


if __name__ == "__main__":
    {"quick": test_quickly, "all": test_everything, "jetson": resolve_for_jetsons}[sys.argv[1]]()
