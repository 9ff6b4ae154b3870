"""Gives the wheel the same requirements that `make setup` installs."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def _read(name: str) -> list[str]:
    lines = (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def dynamic_metadata(*_: object) -> list[str]:
    source = (ROOT / "src/procagent_runtime/procagent_runtime/models/llama_source.py").read_text()
    [version] = re.findall(r'^VERSION = "(.+)"$', source, re.MULTILINE)
    return [*_read("base"), *_read("ros-wheels"), f"llama-cpp-python=={version}"]


def get_requires_for_dynamic_metadata(*_: object) -> list[str]:
    return [*_read("ros-wheels"), *_read("ros-build")]
