"""Image and video encoders in torch, on CUDA where there is one. Importing this loads torch."""

import logging
import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.hardware import CPU, GPU
from procagent_runtime.models.store import ensure, loading

from .preprocessing import as_batch
from .siglip import to_open_clip
from .vectors import Vectors

# Where a thing is in the picture tells left from right, so patch features are pooled to a grid, not to one mean.
GRID = 4


class SkippingRandomness(torch.overrides.TorchFunctionMode):
    """Skips drawing the random weights that are about to be replaced, which is most of the time of loading."""

    def __torch_function__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(function, "__name__", "") in ("normal_", "uniform_", "kaiming_uniform_", "erfinv_"):
            return (args[0] if args else kwargs["tensor"]).detach().zero_()
        return function(*args, **(kwargs or {}))


class Encoder(torch.nn.Module):
    """An `ImageEncoder` over an open_clip, timm or transformers model. With open_clip it also encodes text."""

    def __init__(self, spec: ModelSpec, threads: int, tuned: Mapping[str, Vectors] | None = None) -> None:
        super().__init__()
        assert spec.encoder is not None
        self._spec, self._settings, self._folder = spec, spec.encoder, ensure(spec)
        torch.set_num_threads(threads)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self.device = GPU if self._device == "cuda" else CPU
        weights = next((self._folder / name for name in spec.files if name.endswith(".safetensors")), self._folder)
        with loading(spec):
            self.model = self._load(weights)
        known = self.model.state_dict()
        if any(name not in known or known[name].shape != value.shape for name, value in (tuned or {}).items()):
            raise InputError(f"the task's fine-tuned weights do not fit {spec.name}; train it again")
        self.model.load_state_dict({name: torch.tensor(value) for name, value in (tuned or {}).items()}, strict=False)
        self.eval().to(self._device)

    def embed(self, images: Sequence[Pixels]) -> Vectors:
        """One unit vector for each image."""
        with torch.inference_mode():
            return np.asarray(self(self.batch(images)).cpu().numpy(), np.float32)

    def patches(self, image: Pixels) -> Vectors:
        """A vector for each patch of the image, by row and column. CLIP gives one patch, for the whole."""
        return np.asarray(self.grids([image])[0])

    def grids(self, images: Sequence[Pixels]) -> Vectors:
        """The patches of one image; or, for a video encoder, those of each pair of a clip's frames."""
        with torch.inference_mode():
            return np.asarray(self.patch_grid(self.batch(images)).cpu().numpy(), np.float32)

    def batch(self, images: Sequence[Pixels]) -> torch.Tensor:
        return torch.from_numpy(as_batch(self._spec, images)).to(self._device)

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        return pooled(self.patch_grid(batch))

    def patch_grid(self, batch: torch.Tensor) -> torch.Tensor:
        """The patches of a batch, by image, row, column and channel."""
        if self._settings.library == "open_clip":
            return self.model.encode_image(batch)[:, None, None]
        if video := self._settings.video:
            tokens = self.model(batch[None]).last_hidden_state[0]
            side = math.isqrt(int(tokens.shape[0]) // (video.frames // 2))
            return tokens.reshape(-1, side, side, int(tokens.shape[1]))
        is_timm = self._settings.library == "timm"
        found = self.model.forward_features(batch) if is_timm else self.model(batch).last_hidden_state
        if found.ndim == 4:
            return found.permute(0, 2, 3, 1)
        side = math.isqrt(int(found.shape[1]))  # a transformer's tokens: any class tokens, then a square of patches
        return found[:, -side * side :].unflatten(1, (side, side))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Text vectors, scaled so that their product with an image's vector is a logit."""
        import open_clip

        if self._settings.layout == "transformers_siglip":
            import transformers

            transformers.logging.set_verbosity_error()  # it objects to token ids in Google's own config
            tokenizer = open_clip.tokenizer.HFTokenizer(str(self._folder), self.model.context_length, "canonicalize")
        else:
            tokenizer = open_clip.get_tokenizer(self._settings.architecture)
        with torch.inference_mode():
            vectors = self.model.encode_text(tokenizer(list(texts)).to(self._device), normalize=True)
            return np.asarray((vectors * self.model.logit_scale.exp()).cpu().numpy(), np.float32)

    def _load(self, weights: Path) -> Any:
        if self._settings.library == "transformers":
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            load = partial(transformers.AutoModel.from_pretrained, local_files_only=True, use_safetensors=True)
            if video := self._settings.video:
                return load(self._folder, num_hidden_layers=video.layers, crop_size=self._settings.size).encoder
            return load(self._folder)
        state = load_file(weights)
        if self._settings.library == "timm":
            import timm

            model = timm.create_model(self._settings.architecture)
        else:
            import open_clip

            logging.disable(logging.WARNING)  # it warns of random weights, which the next lines replace
            try:
                with SkippingRandomness():
                    model = open_clip.create_model(self._settings.architecture, pretrained_text=False)
            finally:
                logging.disable(logging.NOTSET)
            state = to_open_clip(state) if self._settings.layout == "transformers_siglip" else state
        model.load_state_dict(state)
        return model


def pooled(patches: torch.Tensor) -> torch.Tensor:
    """One unit vector for each image, from its patches."""
    side = int(patches.shape[1])
    if side > 1:
        # The same as adaptive pooling, which ONNX has only for sides that the grid divides.
        pool = torch.tensor(_cells(side), device=patches.device)
        patches = torch.einsum("nyxc,ay,bx->ncab", patches, pool, pool)
    return torch.nn.functional.normalize(patches.flatten(1), dim=1)


def _cells(side: int) -> list[list[float]]:
    spans = [range(cell * side // GRID, math.ceil((cell + 1) * side / GRID)) for cell in range(GRID)]
    return [[(i in span) / len(span) for i in range(side)] for span in spans]
