"""Profiles, which say which models run on this machine and how hard. docs/install/models.md lists their keys."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from procagent_runtime.errors import InputError
from procagent_runtime.host.memory import total_gb
from procagent_runtime.host.paths import config_dir, on_jetson
from procagent_runtime.io.documents import Document, Strict
from procagent_runtime.io.text import hint

from .catalog import ModelSpec, load_model_spec

FORMAT = 1
JETSON_PROFILE_GB = 25  # what the paper's models are estimated to need
ENGINES = {
    ("agent", "embedder"): (("sentences",), "is not a sentence encoder"),
    ("listener", "model"): (("faster_whisper", "vosk"), "does not recognise speech"),
    ("speaker", "model"): (("piper", "coqui"), "is not a voice"),
}
ENCODER_KEYS = (("proposer", "zero_shot"), ("proposer", "few_shot"), ("verifier", "clip_encoder"))
MODEL_KEYS = (*ENCODER_KEYS, ("verifier", "model"), ("agent", "model"), *ENGINES)
TEACHERS = {"namer": "verifier", "validator": "verifier", "writer": "agent"}  # and what each is by default
PATH_KEYS = (("capture", "output_root"), ("replay", "guides"), ("console", "certificate"), ("console", "key"))


class CameraSettings(Strict):
    """The `camera` section: the width and rate at which frames are published."""

    width: int = Field(ge=64, le=7680)
    fps: float = Field(gt=0, le=120)


class ProposerSettings(Strict):
    """The `proposer` section: the encoders that score frames, and how often."""

    zero_shot: ModelSpec
    few_shot: ModelSpec
    fps: float = Field(gt=0, le=120)
    threads: int = Field(ge=1)
    sees: Literal["motion", "frame"] = "motion"  # what training fits. With "frame", a still picture can be a step
    untrained: Literal["ask", "zero_shot"] = "ask"  # how a task without weights is followed
    int8: bool = True
    reuse_still: bool = True
    window_s: float | None = Field(None, gt=0, le=30)  # None: the task's
    stride_s: float | None = Field(None, gt=0, le=30)  # None: half the window


class TrackingSettings(Strict):
    """The `tracking` section: how the task model turns candidates into steps."""

    tracker: Literal["belief", "vote"] = "belief"
    guards: bool = True
    confirmation: bool = True
    check_in_s: float = Field(default=20, ge=0)  # 0: never
    worth_a_look: float = Field(default=0.4, ge=0)
    resume_within_s: float = Field(default=12 * 3600, ge=0)  # 0: never


class ChatSettings(Strict):
    """The settings of a language or vision model, in this process or on the server at `url`."""

    model: ModelSpec
    url: str = Field("", pattern=r"^(https?://\S+)?$")
    threads: int = Field(ge=1)
    context: int = Field(ge=256)
    deadline_s: float = Field(gt=0)
    max_tokens: int = Field(ge=1)


class VerifierSettings(ChatSettings):
    """The `verifier` section: the vision model, and when it is consulted."""

    trust: float = Field(ge=0, le=1)
    mosaic: bool
    clip_encoder: ModelSpec | None = None  # training fits a head on it, which verifies steps in the model's place
    consulted: Literal["earned", "always", "never"] = "earned"
    frames: Literal["late", "spread", "last"] = "late"
    question_frames: int = Field(1, ge=1, le=16)
    reuse_still: bool = True

    def with_stock_encoder(self) -> "VerifierSettings":
        """The same model, with its images encoded by llama.cpp: slower, and a little more exact."""
        gguf = self.model.gguf and self.model.gguf.model_copy(update={"int8_encoder": False})
        return self.model_copy(update={"model": self.model.model_copy(update={"gguf": gguf})})


class AgentSettings(ChatSettings):
    """The `agent` section: the language model, and how requests are routed and answered."""

    embedder: ModelSpec
    routing: Literal["learned", "llm"] = "learned"
    arbiter: Literal["always", "served", "never"] = "served"  # when the language model settles the router's close calls
    answering: Literal["code", "llm", "vlm"] = "code"
    retrieval: bool = True
    grounding: bool = True

    @property
    def relies_on_model(self) -> bool:
        """Whether no task can be talked about without the language model, as in the paper."""
        return "llm" in (self.routing, self.answering)

    @property
    def tasks_use_model(self) -> bool:
        """Whether a task has any use for the language model. A guide always has."""
        return self.relies_on_model or self.arbiter == "always" or (self.arbiter == "served" and bool(self.url))


class ListenerSettings(Strict):
    """The `listener` section: speech recognition."""

    model: ModelSpec
    threads: int = Field(ge=1)
    end_silence_s: float = Field(0.55, ge=0.2, le=5)
    short_window: bool = True
    echo_tail_s: float = Field(0.3, ge=0, le=5)
    barge_in: bool = False
    wake_word: str = Field("", pattern=r"^(\w.{2,39})?$")
    push_to_talk: bool = False


class SpeakerSettings(Strict):
    """The `speaker` section: the voice."""

    model: ModelSpec


class CaptureSettings(Strict):
    """The `capture` section: where and how often a demonstration is recorded."""

    output_root: str = Field(default="artifacts", min_length=1)
    fps: float = Field(default=2, gt=0, le=30)
    caption_interval_s: float = Field(default=5, gt=0)

    def with_root(self, folder: str) -> "CaptureSettings":
        """A copy with an absolute output root: that folder, or else its own."""
        return self.model_copy(update={"output_root": str(Path(folder or self.output_root).expanduser().absolute())})


class ReplaySettings(Strict):
    """The `replay` section: the folder in which guides are found."""

    guides: str = ""


class ConsoleSettings(Strict):
    """The `console` section: the web console's own TLS certificate, if it has one."""

    certificate: str = ""
    key: str = ""


class RecordSettings(Strict):
    """The `records` section: what a station keeps of its runs, and for how long."""

    station: str = Field(default="", max_length=100)  # empty: the host's name and the namespace
    pictures: bool = False
    sound: bool = False
    media_days: float = Field(default=30, ge=0)  # for pictures and sound. Here and below, 0 is no limit
    media_gb: float = Field(default=5, ge=0)
    record_days: float = Field(default=0, ge=0)
    learn_when_idle: bool = True


class TeachSettings(Strict):
    """The `teach` section: the models that draft a task. Each defaults to the section that TEACHERS names."""

    namer: VerifierSettings
    validator: VerifierSettings
    writer: AgentSettings


class Profile(Strict):
    """A whole profile, with each model's name replaced by its entry in the catalog."""

    format: int
    camera: CameraSettings
    proposer: ProposerSettings
    verifier: VerifierSettings
    agent: AgentSettings
    listener: ListenerSettings
    speaker: SpeakerSettings
    teach: TeachSettings
    tracking: TrackingSettings = TrackingSettings()
    capture: CaptureSettings = CaptureSettings()
    replay: ReplaySettings = ReplaySettings()
    console: ConsoleSettings = ConsoleSettings()
    records: RecordSettings = RecordSettings()

    def local_models(self) -> dict[str, ModelSpec]:
        """The model of each role in a run that no server takes over."""
        chats = {"verifier": self.verifier, "agent": self.agent}
        encoders = {"zero-shot proposer": self.proposer.zero_shot, "few-shot proposer": self.proposer.few_shot}
        others = {"router": self.agent.embedder, "listener": self.listener.model, "speaker": self.speaker.model}
        return encoders | {role: chat.model for role, chat in chats.items() if not chat.url} | others

    def all_local_models(self) -> dict[str, ModelSpec]:
        """The `local_models`, and those that only teaching or a trained task needs."""
        live = self.local_models()
        teaching = {f"teaching {role}": chat.model for role, chat in self.teach if not chat.url}
        if self.verifier.clip_encoder:
            teaching["clip verifier"] = self.verifier.clip_encoder
        return live | {role: model for role, model in teaching.items() if model not in live.values()}


def shipped_profiles() -> list[str]:
    return sorted(path.stem for path in (config_dir() / "profiles").glob("*.yaml"))


def configurations() -> dict[str, dict[str, Any]]:
    """The named sets of changes in configurations.yaml, which `PROFILE+NAME` lays over a profile."""
    return dict(Document.read(config_dir() / "configurations.yaml").data["configurations"])


def configuration_named(name: str) -> str:
    """The configuration's name as configurations.yaml spells it."""
    known = {key.lower(): key for key in configurations()}
    if name.lower() not in known:
        raise InputError(f"no configuration is called '{name}'; {hint(name, known.values())}")
    return known[name.lower()]


def default_profile() -> str:
    if chosen := os.environ.get("PROCAGENT_PROFILE"):
        return chosen
    if not on_jetson():
        return "cpu"
    return "jetson" if total_gb() >= JETSON_PROFILE_GB else "orin-nano"


def load_profile(name: str = "") -> Profile:
    """Loads a shipped profile or a YAML file, with its `base` and with any `+configuration` after its name.

    An empty name stands for this machine's default.
    """
    if not name or name.startswith("+"):
        name = default_profile() + name
    chosen: list[str] = []
    while is_configured(name):
        name, _, configuration = name.rpartition("+")
        chosen.insert(0, configuration)
    document = _read(name)
    data = _merged(document)
    for configuration in chosen:
        data = _overlaid(data, _changes(configuration))
    for section, key in MODEL_KEYS:
        if isinstance(data.get(section), dict) and data[section].get(key) is not None:
            data[section] = {**data[section], key: _spec(document, (section, key), data[section][key], section)}
    if isinstance(teach := data.setdefault("teach", {}), dict):
        for role, section in TEACHERS.items():
            if isinstance(own := teach.get(role, {}), dict) and isinstance(data.get(section), dict):
                teach[role] = data[section] | own
                if "model" in own:
                    teach[role]["model"] = _spec(document, ("teach", role, "model"), own["model"], section)
    for section, key in PATH_KEYS:
        if isinstance(data.get(section), dict) and isinstance(name := data[section].get(key), str) and name:
            data[section] = {**data[section], key: str(document.path.absolute().parent / Path(name).expanduser())}
    return document.validate(Profile, data)


def _spec(document: Document, place: tuple[str, ...], name: object, section: str) -> ModelSpec:
    try:
        spec = load_model_spec(str(name), document.path.parent)
    except InputError as error:
        raise document.error(place, str(error)) from None
    if cause := _unfit(spec, section, place[-1]):
        raise document.error(place, f"{spec.name} {cause}")
    return spec


def _unfit(spec: ModelSpec, section: str, key: str) -> str:
    """Why the model cannot fill that role, or "" if it can."""
    if (section, key) in ENGINES:
        engines, cause = ENGINES[section, key]
        return "" if spec.engine in engines else cause
    if key == "clip_encoder":
        return "" if spec.encoder and spec.encoder.video else "is not a video encoder"
    if section == "proposer":
        if spec.encoder is None or spec.encoder.video:
            return "is not an image encoder"
        return "cannot encode text" if key == "zero_shot" and spec.encoder.library != "open_clip" else ""
    if spec.gguf is None:
        return "is not a language model"
    return "cannot see images" if section == "verifier" and not spec.gguf.projector else ""


def _read(name: str) -> Document:
    path = config_dir() / "profiles" / f"{name}.yaml" if name in shipped_profiles() else Path(name).expanduser()
    if not path.suffix and not path.is_file():
        raise InputError(f"no profile is called '{name}'; {hint(name, shipped_profiles())}")
    document = Document.read(path)
    document.require_format(FORMAT)
    return document


def _merged(document: Document) -> dict[str, Any]:
    own = dict(document.data)
    base = own.pop("base", None)
    if base is None:
        return own
    if base not in shipped_profiles():
        raise document.error(("base",), f"no shipped profile is called '{base}'; {hint(str(base), shipped_profiles())}")
    return _overlaid(_merged(_read(base)), own)


def _overlaid(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in changes if isinstance(changes[key], dict) and isinstance(data.get(key), dict)}
    return data | {key: data[key] | value if key in both else value for key, value in changes.items()}


def is_configured(name: str) -> bool:
    """Whether the name ends in `+configuration`, and is not a file that happens to be called so."""
    return bool(re.search(r"\+[\w-]+$", name)) and not Path(name).expanduser().is_file()


def _changes(name: str) -> dict[str, Any]:
    own = dict(configurations()[configuration_named(name)])
    del own["about"]
    return _overlaid(_changes(own.pop("like")), own) if "like" in own else own
