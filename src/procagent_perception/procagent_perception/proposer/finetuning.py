"""Fine-tunes the top of a CLIP image encoder, so that each frame lies nearest its step's description."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from procagent_perception.encoders.torch_encoder import Encoder
from procagent_perception.encoders.vectors import Vectors
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec

from .frame_head import Shots, scenes_of
from .head import Head, HeadInfo
from .proposer import ProposerTask, captions

TUNED_BLOCKS = 2
BATCH, EPOCHS, LEAST_UPDATES = 8, 4, 24
RATE, DECAY = 1e-4, 0.05
BLOCKS = (("trunk", "blocks"), ("transformer", "resblocks"))  # in timm's towers, and in open_clip's own


class Recalled(torch.nn.Module):
    """Stands for the frozen blocks, whose output for each frame is computed only once."""

    def forward(self, *_: object, **__: object) -> torch.Tensor:
        return self.output


class FineTuner:
    """Trains the last blocks of the encoder, with the others frozen."""

    def __init__(self, spec: ModelSpec, threads: int) -> None:
        self._spec, self._encoder = spec, Encoder(spec, threads)
        tower = self._encoder.model.visual
        places = [(getattr(tower, part), name) for part, name in BLOCKS if hasattr(getattr(tower, part, None), name)]
        if not places:
            raise InputError(f"{spec.name} is no vision transformer, so it cannot be fine-tuned")
        self._owner, self._name = places[0]
        self._blocks: Any = getattr(self._owner, self._name)

    def embed(self, images: Sequence[Pixels]) -> Vectors:
        """What the frozen blocks make of each image, in half precision to save memory."""
        taken: list[torch.Tensor] = []
        with self._blocks[-TUNED_BLOCKS - 1].register_forward_hook(lambda _, __, output: taken.append(output)):
            self._encoder.embed(images)
        return np.asarray(taken[0].half().cpu().numpy())

    def fit(self, shots: Shots, proposer_task: ProposerTask, progress: Callable[[range], Iterable[int]]) -> Head:
        """The head, with the tuned weights. `shots` hold what `embed` gave."""
        texts = self._encoder.embed_texts(captions(proposer_task))
        tuned = self._unfreeze()
        recalled, blank = Recalled(), self._encoder.batch([np.zeros((8, 8, 3), np.uint8)])
        top = torch.nn.Sequential(recalled, *self._blocks[-TUNED_BLOCKS:])

        def forward(rows: Any) -> torch.Tensor:
            recalled.output = torch.from_numpy(shots.vectors[rows]).to(blank.device).float()
            return self._encoder(blank.expand(len(rows), -1, -1, -1))

        count, dice = len(shots.classes), np.random.default_rng(0)
        updates = max(LEAST_UPDATES, EPOCHS * math.ceil(count / BATCH))
        order = np.concatenate([dice.permutation(count) for _ in range(math.ceil(updates * BATCH / count))])
        optimizer = torch.optim.AdamW(tuned.values(), RATE, weight_decay=DECAY)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, updates, pct_start=0.1, cycle_momentum=False)
        targets, classes = (torch.tensor(values, device=blank.device) for values in (texts, shots.classes))
        setattr(self._owner, self._name, top)
        try:
            for update in progress(range(updates)):
                rows = order[update * BATCH : (update + 1) * BATCH]
                optimizer.zero_grad()
                torch.nn.functional.cross_entropy(forward(rows) @ targets.T, classes[rows]).backward()
                optimizer.step()
                schedule.step()
            with torch.no_grad():
                vectors = torch.cat([forward(rows) for rows in np.array_split(np.arange(count), 1 + count // BATCH)])
        finally:
            setattr(self._owner, self._name, self._blocks)
        scenes, least_similarity = scenes_of(replace(shots, vectors=vectors.cpu().numpy()))
        info = HeadInfo(
            encoder=self._spec, steps=proposer_task.steps, crop=proposer_task.crop, least_similarity=least_similarity
        )
        weights = {name: value.detach().cpu().contiguous().numpy() for name, value in tuned.items()}
        return Head(info, texts.T, np.zeros(len(texts), np.float32), scenes, weights)

    def _unfreeze(self) -> dict[str, Any]:
        """The last blocks, and all of the tower that is built after them."""
        model = self._encoder.model.requires_grad_(False)
        first = next(self._blocks[-TUNED_BLOCKS].parameters())
        tower = [(name, value) for name, value in model.named_parameters() if name.startswith("visual.")]
        at = next(i for i, (_, value) in enumerate(tower) if value is first)
        return {name: value.requires_grad_() for name, value in tower[at:]}
