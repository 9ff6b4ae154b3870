"""Compiles llama-cpp-python and llama-server for this machine, once, into the cache."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from procagent_runtime.host.paths import cache_dir, has_gpu
from procagent_runtime.models import llama_source

from .shell import PYTHON, VENV, digest, locked, once, run


def _cmake_args() -> list[str]:
    nvcc = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    cuda = ["-DGGML_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={nvcc}"] if nvcc and has_gpu() else []
    return ["-DLLAMA_OPENSSL=OFF", *cuda, *os.environ.get("CMAKE_ARGS", "").split()]


def _build_folder() -> Path:
    # The build uses every instruction set that this CPU has, so it must not be reused on another.
    cpu = Path("/proc/cpuinfo").read_text().splitlines()
    flags = next((line for line in cpu if line.startswith(("flags", "Features"))), "").split()
    vector_flags = sorted(flag for flag in flags if flag.startswith(("avx", "amx", "bmi", "f16c", "asimd", "sve")))
    key = digest(platform.machine(), vector_flags, _cmake_args())
    folder = cache_dir() / "builds" / f"llama-{llama_source.VERSION}-{key}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _jobs() -> str:
    return os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(min(8, len(os.sched_getaffinity(0)))))


def is_compiled() -> bool:
    """Whether the cache has a build of llama-cpp-python for this CPU."""
    return any(_build_folder().glob("*.whl"))


def compile_bindings() -> None:
    """Compiles llama-cpp-python into the cache, unless it is there. It changes nothing in the checkout."""
    folder = _build_folder()
    with locked(folder, "another setup to finish compiling llama.cpp"):
        if is_compiled():
            return
        if has_gpu() and "-DGGML_CUDA=ON" not in _cmake_args():
            print("setup: warning: there is a GPU but no nvcc, so llama.cpp will use the CPU only", file=sys.stderr)
        source = llama_source.fetch(PYTHON)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            run(
                "compiling llama.cpp (once; 5 to 15 minutes)",
                [PYTHON, "-m", "pip", "wheel", "-v", "--no-deps", "-w", scratch, source],
                {"CMAKE_ARGS": " ".join(_cmake_args()), "CMAKE_BUILD_PARALLEL_LEVEL": _jobs()},
            )
            built = next(Path(scratch).glob("*.whl"))
            built.rename(folder / built.name)


def install_bindings() -> None:
    """Installs llama-cpp-python into .venv, compiling it first unless the cache has a build for this CPU."""
    compile_bindings()
    wheel = next(_build_folder().glob("*.whl"))
    with once("llama", str(wheel)) as needed:
        if needed:
            # A build with other flags has the same version, so pip would keep the old one.
            run("removing any older llama-cpp-python", [PYTHON, "-m", "pip", "uninstall", "-y", "llama-cpp-python"])
            run("installing llama-cpp-python", [PYTHON, "-m", "pip", "install", wheel])


def install_server() -> None:
    """Links llama-server into .venv, compiling it first unless the cache has a build for this CPU."""
    folder = _build_folder()
    server = folder / "llama-server"
    if not server.exists():
        source, build = llama_source.fetch(PYTHON) / llama_source.LLAMA_CPP, folder / "server-build"
        options = ["-DBUILD_SHARED_LIBS=OFF", "-DLLAMA_USE_PREBUILT_UI=OFF", "-DLLAMA_BUILD_TESTS=OFF"]
        cmake = VENV / "bin/cmake"
        run("configuring llama-server", [cmake, "-S", source, "-B", build, *options, *_cmake_args()])
        run(
            "compiling llama-server (once; 5 to 15 minutes)",
            [cmake, "--build", build, "--target", "llama-server", "-j", _jobs()],
        )
        (build / "bin/llama-server").rename(server)
        shutil.rmtree(build)
    link = VENV / "bin/llama-server"
    link.unlink(missing_ok=True)
    link.symlink_to(server)
