"""The pinned source release of llama-cpp-python, which also holds llama.cpp's converter and server.

`make setup` uses this before anything is installed, so it needs the standard library only.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import cache_dir

# After changing this, check chat/llama_internals.py.
VERSION = "0.3.38"
LLAMA_CPP = "vendor/llama.cpp"


def fetch(python: Path = Path(sys.executable)) -> Path:
    """The unpacked source, downloaded with that interpreter's pip on first use."""
    folder = cache_dir() / "sources" / f"llama_cpp_python-{VERSION}"
    if folder.is_dir():
        return folder
    print(f"downloading the source of llama-cpp-python {VERSION}", file=sys.stderr, flush=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        download = [str(python), "-m", "pip", "download", "--no-deps", "--no-binary", "llama-cpp-python", "-d", scratch]
        done = subprocess.run([*download, f"llama-cpp-python=={VERSION}"], capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise InputError(f"cannot download llama-cpp-python {VERSION}: {cause}")
        subprocess.run(["tar", "xf", str(next(Path(scratch).glob("*.tar.gz"))), "-C", scratch], check=True)
        Path(scratch, folder.name).rename(folder)
    return folder
