"""The trained classifier over a frame's vector or over motion features, and its file."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from procagent_perception.encoders.vectors import Vectors
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Strict
from procagent_runtime.models.catalog import ModelSpec

from .kernel import UNLIKE, Kernel

FORMAT = 2
TUNED, KERNEL, RESULTS, CLIPS = "encoder.", "kernel.", "results.", "clips."
Crop = tuple[float, float, float, float]


class HeadInfo(Strict):
    """The metadata in a head's file: what it was trained on, and its thresholds."""

    encoder: ModelSpec
    steps: tuple[str, ...]
    revised_steps: tuple[str, ...] | None = None  # the task's, if its document has since added or removed some
    crop: Crop
    least_similarity: float  # to the nearest scene; below it, a frame shows nothing that the head knows
    sees: Literal["frame", "motion"] = "frame"
    least_logit: float | None = None  # where no step reaches this, the work is none that the head knows
    clip_encoder: ModelSpec | None = None  # of the clip verifier, if one was fitted


@dataclass(frozen=True)
class Head:
    """A classifier, linear in its input or in a kernel over it, whose columns are the steps and then nothing."""

    info: HeadInfo
    weights: Vectors
    bias: Vectors
    scenes: Vectors  # unit vectors of what the demonstrations show
    tuned: dict[str, Vectors] = field(default_factory=dict)  # the encoder's weights that fine-tuning changed
    parts: dict[str, Vectors] = field(default_factory=dict)  # of the kernel, result reader and clip head, by prefix

    @cached_property
    def kernel(self) -> Kernel | None:
        tensors = self.part(KERNEL)
        return Kernel(**tensors) if tensors else None

    def scores(self, vectors: Vectors) -> Vectors:
        inputs = self.kernel.likeness(vectors) if self.kernel else vectors
        scores = softmax(with_floor(inputs @ self.weights + self.bias, self.info.least_logit))
        if self.kernel:
            # Far from every training frame only the bias is left, and that would name the longest step.
            scores[inputs.max(axis=-1) < UNLIKE] = np.eye(len(self.bias))[-1]
        return scores

    def similarity(self, scenes: Vectors) -> Vectors:
        """The similarity of each scene to the nearest that the demonstrations show."""
        return np.asarray((scenes @ self.scenes.T).max(axis=1))

    def part(self, prefix: str) -> dict[str, Vectors]:
        """The tensors of the kernel, the result reader or the clip head, without that prefix."""
        return {name.removeprefix(prefix): one for name, one in self.parts.items() if name.startswith(prefix)}

    def write(self, path: Path) -> None:
        tensors = {
            name: np.ascontiguousarray(getattr(self, name), np.float32) for name in ("weights", "bias", "scenes")
        }
        tensors |= {TUNED + name: value for name, value in self.tuned.items()}
        tensors |= {name: np.ascontiguousarray(value) for name, value in self.parts.items()}
        path.write_bytes(save(tensors, {"format": str(FORMAT), "info": self.info.model_dump_json()}))

    @classmethod
    def read(cls, path: Path) -> "Head":
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                if (found := metadata["format"]) not in map(str, range(1, FORMAT + 1)):
                    raise InputError(f"{path}: format {found} is unknown; this release reads up to format {FORMAT}")
                info = HeadInfo.model_validate_json(metadata["info"])
                tensors = {name: file.get_tensor(name) for name in list(file.keys())}
                if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
                    raise InputError(f"{path}: its weights are not all numbers; train the task again")
                tuned = {name.removeprefix(TUNED): one for name, one in tensors.items() if name.startswith(TUNED)}
                parts = {name: one for name, one in tensors.items() if name.startswith((KERNEL, RESULTS, CLIPS))}
                head = cls(info, tensors["weights"], tensors["bias"], tensors["scenes"], tuned, parts)
                head.kernel  # noqa: B018  (a kernel that lacks a tensor fails here, and not during a run)
                return head
        except (SafetensorError, OSError, KeyError, TypeError, ValidationError):
            raise InputError(
                f"{path}: this is not a trained proposer, or it is damaged; train the task again"
            ) from None


def with_floor(logits: Vectors, least: float | None) -> Vectors:
    """The logits with the last class, for nothing, raised in place to at least `least`."""
    if least is not None:
        logits[..., -1] = np.maximum(logits[..., -1], least)
    return logits


def softmax(logits: Vectors) -> Vectors:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)
