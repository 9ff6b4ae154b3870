"""The catalog of models that a profile can name: one YAML file each, in config/models/."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.documents import Document, Strict
from procagent_runtime.io.text import hint

FORMAT = 1
FileName = Annotated[str, Field(pattern=r"^[\w][\w.+-]*$")]
FilePath = Annotated[str, Field(pattern=r"^[\w][\w.+-]*(/[\w][\w.+-]*)*$")]
Engine = Literal["sentences", "faster_whisper", "vosk", "piper", "coqui"]


class Video(Strict):
    """The settings of a V-JEPA 2 encoder: the frames in a clip, and the layers after which it is cut off."""

    frames: int = Field(ge=2, le=64, multiple_of=2)
    layers: int = Field(ge=1)


class Encoder(Strict):
    """An image or video encoder. Only those of open_clip also encode text."""

    library: Literal["open_clip", "timm", "transformers"]
    architecture: str = ""
    layout: Literal["native", "transformers_siglip"] = "native"
    size: int = Field(224, ge=32, le=1024)
    mean: tuple[float, float, float] = (0.485, 0.456, 0.406)
    std: tuple[float, float, float] = (0.229, 0.224, 0.225)
    video: Video | None = None


class Gguf(Strict):
    """A language or vision-language model for llama.cpp."""

    weights: FileName
    projector: FileName | None = None
    convert: Literal["q8_0", "f16"] | None = None  # `files` are safetensors, converted to this; a projector to f16
    tile_px: int | None = Field(None, ge=64)  # a tiling projector is held to one tile of this size
    int8_encoder: bool = False  # on a CPU, SmolVLM's one tile is encoded in 8 bits, by ONNX Runtime
    image_px: int | None = Field(None, ge=64)  # a longer side is scaled down to this, to bound the image's tokens
    reply_prefix: str = ""  # put in the model's mouth, to skip a reasoning channel
    reasoning_tokens: int = Field(0, ge=0)  # on a server it cannot be skipped, and gets this many more tokens


class ModelSpec(Strict):
    """One model's file: where the model is downloaded from, and what kind it is."""

    format: int
    name: FileName
    repo: str = ""
    revision: str = ""  # a commit of `repo`; empty: its newest
    url: str = Field("", pattern=r"^(https?://\S+)?$")  # of a zip file, in place of `repo`
    files: tuple[FilePath, ...] = Field(min_length=1)
    licence: str
    encoder: Encoder | None = None
    gguf: Gguf | None = None
    engine: Engine | None = None  # for sentence embeddings and speech
    inner_layer: str = ""  # of a sentence encoder: the ONNX name of a layer's output, which the router reads too

    @model_validator(mode="after")
    def _one_kind(self) -> "ModelSpec":
        if [self.encoder, self.gguf, self.engine].count(None) != 2:
            raise ValueError("give one of 'encoder', 'gguf' and 'engine'")
        if bool(self.repo) == bool(self.url):
            raise ValueError("give either 'repo' or 'url'")
        return self

    def file(self, suffix: str) -> str:
        """The name of its first file that ends in `suffix`."""
        for name in self.files:
            if name.endswith(suffix):
                return name
        raise InputError(f"its 'files' name no {suffix} file")


def shipped_models() -> list[str]:
    return sorted(path.stem for path in (config_dir() / "models").glob("*.yaml"))


def load_model_spec(name: str, beside: Path = Path()) -> ModelSpec:
    """A shipped model by name, or a model's YAML file relative to `beside`."""
    if name.endswith((".yaml", ".yml")):
        path = beside / Path(name).expanduser()
    elif name in shipped_models():
        path = config_dir() / "models" / f"{name}.yaml"
    else:
        raise InputError(f"no model is called '{name}'; {hint(name, shipped_models())}")
    document = Document.read(path)
    document.require_format(FORMAT)
    return document.validate(ModelSpec)
