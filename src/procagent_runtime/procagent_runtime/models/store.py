"""The model store: models on disk, downloaded and where needed converted, once."""

import json
import logging
import os
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import models_dir
from procagent_runtime.io.text import listed

from . import llama_source
from .catalog import Gguf, ModelSpec, load_model_spec, shipped_models
from .hardware import is_out_of_memory, out_of_memory

WHISPER_FILES = ("model.bin", "config.json", "vocabulary.json", "tokenizer.json")


def folder_of(spec: ModelSpec) -> Path:
    return models_dir() / spec.name


def is_ready(spec: ModelSpec) -> bool:
    return all((folder_of(spec) / name).is_file() for name in _products(spec))


def has_llama_cpp() -> bool:
    """Whether the library that runs language and vision models is installed. `make demo` does not wait for it."""
    return find_spec("llama_cpp") is not None


def ensure(spec: ModelSpec) -> Path:
    """The model's folder, fetched if need be. A model that is already there is used without touching the network."""
    folder = folder_of(spec)
    if is_ready(spec):
        return folder
    # Work happens aside and is kept on failure, so a download resumes and half a model never looks whole.
    partial = folder.with_name(f".{spec.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{spec.name}.lock")):
            if not is_ready(spec):
                made, names = _make(spec, partial)
                for name in names:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (made / name).replace(folder / name)
                shutil.rmtree(partial)
    except OSError as error:
        raise InputError(f"cannot store the model {spec.name} in {folder.parent}: {error.strerror}") from None
    return folder


@contextmanager
def loading(spec: ModelSpec) -> Iterator[None]:
    """Turns any error of a library that reads this model's files into an InputError that names the model."""
    try:
        yield
    except Exception as error:  # native loaders raise whatever they like
        raise not_loaded(spec, error) from None


def not_loaded(spec: ModelSpec, cause: Exception | str) -> InputError:
    """The error for a model that cannot be loaded, given the library's error or log."""
    if is_out_of_memory(cause):
        return InputError(out_of_memory(f"loading {spec.name}", cause))
    if isinstance(cause, ImportError):
        return InputError(f"a library that {spec.name} needs does not load ({_cause(cause)}); run `make clean setup`")
    return InputError(f"{folder_of(spec)}: cannot load this model ({_cause(cause)}); delete it and fetch it again")


def _cause(error: Exception | str) -> str:
    return str(error).strip().partition("\n")[0][:160] or type(error).__name__


def _products(spec: ModelSpec) -> list[str]:
    """The files that a model consists of once it is ready."""
    if spec.gguf:
        return [name for name in (spec.gguf.weights, spec.gguf.projector) if name]
    return list(WHISPER_FILES if _is_raw_whisper(spec) else spec.files)


def _is_raw_whisper(spec: ModelSpec) -> bool:
    return spec.engine == "faster_whisper" and "model.bin" not in spec.files


def _make(spec: ModelSpec, partial: Path) -> tuple[Path, list[str]]:
    """Fetches a model. Returns a folder and the files in it to keep; those that mark it as ready come last."""
    if spec.url:
        made = _unzip(spec, partial)
        found = [str(path.relative_to(made)) for path in made.rglob("*") if path.is_file()]
        return made, sorted(found, key=spec.files.__contains__)
    _download(spec, partial)
    if spec.gguf and spec.gguf.convert:
        _convert_gguf(spec.name, spec.gguf, partial)
    if _is_raw_whisper(spec):
        options = ["--model", partial, "--output_dir", partial / "out", "--copy_files", "tokenizer.json", "--force"]
        _convert(spec.name, partial, ["-m", "ctranslate2.converters.transformers", *options, "--quantization", "int8"])
        return partial / "out", _products(spec)
    return partial, _products(spec)


def _unzip(spec: ModelSpec, into: Path) -> Path:
    print(f"fetching the model {spec.name} from {spec.url} (once)", file=sys.stderr, flush=True)
    into.mkdir(exist_ok=True)
    try:
        with urllib.request.urlopen(spec.url, timeout=60) as response, (into / "model.zip").open("w+b") as archive:
            shutil.copyfileobj(response, archive)
            zipfile.ZipFile(archive).extractall(into / "out")
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise _not_downloaded(spec, spec.url, error) from None
    for folder in (into / "out", *(into / "out").iterdir()):
        if all((folder / name).is_file() for name in spec.files):
            return folder
    raise InputError(f"{spec.url} does not hold {listed(spec.files)}")


def _download(spec: ModelSpec, into: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    print(f"fetching the model {spec.name} from {spec.repo} (once)", file=sys.stderr, flush=True)
    for name in spec.files:
        try:
            hf_hub_download(spec.repo, name, revision=_revision(spec), local_dir=into)
        except Exception as error:  # the hub's errors share no base class across its releases
            raise _not_downloaded(spec, f"{spec.repo}/{name}", error) from None


def _revision(spec: ModelSpec) -> str | None:
    """Trained weights hold a copy of their encoder's file, which may be older than its pin."""
    shipped = load_model_spec(spec.name) if spec.name in shipped_models() else spec
    return spec.revision or (shipped.revision if shipped.repo == spec.repo else "") or None


def _not_downloaded(spec: ModelSpec, origin: str, error: Exception) -> InputError:
    return InputError(
        f"the model {spec.name} is not in {folder_of(spec)}, and {origin} cannot be downloaded ({_cause(error)}). "
        "Run `procagent models --fetch` with a network, or copy that folder from another machine."
    )


def _convert_gguf(name: str, gguf: Gguf, folder: Path) -> None:
    converter = llama_source.fetch() / llama_source.LLAMA_CPP / "convert_hf_to_gguf.py"
    if gguf.tile_px:
        # Left alone, the projector scales each image up and cuts it into as many as 17 tiles.
        settings = folder / "preprocessor_config.json"
        settings.write_text(json.dumps({**json.loads(settings.read_text()), "size": {"longest_edge": gguf.tile_px}}))
    # Encoding an image is bound by arithmetic, not by memory, and on a CPU 8 bits make it slower.
    projector = {gguf.projector: ["--mmproj", "--outtype=f16"]} if gguf.projector else {}
    for output, flags in {gguf.weights: [f"--outtype={gguf.convert}"], **projector}.items():
        _convert(name, folder, [converter, folder, "--outfile", folder / output, *flags])


def _convert(name: str, folder: Path, arguments: list[object]) -> None:
    print(f"converting {name} (once; up to a few minutes)", file=sys.stderr, flush=True)
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"cannot convert the model {name} in {folder}: {cause}")
