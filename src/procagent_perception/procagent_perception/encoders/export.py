"""Writes an encoder as 8-bit ONNX. It runs as a process of its own, which takes torch's memory away with it."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic

from procagent_runtime.models.catalog import ModelSpec

from .preprocessing import as_batch
from .torch_encoder import Encoder, pooled


class VectorAndPatches(torch.nn.Module):
    """An encoder with both of its outputs."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, batch: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        patches = self.encoder.patch_grid(batch)
        return pooled(patches), patches


def export(spec: ModelSpec, path: Path) -> None:
    frames = spec.encoder.video.frames if spec.encoder and spec.encoder.video else 1
    example = torch.from_numpy(as_batch(spec, [np.zeros((8, 8, 3), np.uint8)] * frames))
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        whole, small = Path(folder, "whole.onnx"), Path(folder, "small.onnx")
        model = VectorAndPatches(Encoder(spec, 1).cpu()).eval()
        torch.onnx.export(model, (example,), str(whole), input_names=["image"], dynamo=False)
        # Without VNNI, x86 adds 8-bit products in 16 bits, which full-range weights overflow.
        quantize_dynamic(whole, small, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
        small.replace(path)


if __name__ == "__main__":
    export(ModelSpec.model_validate_json(sys.argv[1]), Path(sys.argv[2]))
