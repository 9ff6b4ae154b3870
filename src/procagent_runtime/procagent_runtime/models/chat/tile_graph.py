"""Builds an 8-bit ONNX graph of SmolVLM's image encoder from its projector file."""

from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGUFReader
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

OPSET, IR_VERSION, RUNTIME_OPS = 17, 8, "com.microsoft"
LARGEST_WEIGHT = 63  # without VNNI, x86 adds 8-bit products in 16 bits, which full-range weights overflow
LEAST_SCALE = 1.0  # of a patch after GELU, so that its small negative values take little of the range


class TileGraph:
    """A SigLIP encoder and its Idefics3 projection, from one tile's pixels to the language model's embeddings."""

    def __init__(self, projector: Path) -> None:
        reader = GGUFReader(projector)
        self._settings = {key.removeprefix("clip."): field.contents() for key, field in reader.fields.items()}
        self._weights = {tensor.name: tensor.data for tensor in reader.tensors}
        is_float = all(weights.dtype.kind == "f" for weights in self._weights.values())
        if self._settings.get("projector_type") != "idefics3" or not is_float:
            raise ValueError(f"{projector.name} is not an Idefics3 projector in 16 or 32 bits, as 'int8_encoder' needs")
        self._side: int = self._settings["vision.image_size"]
        self._patch, self._merge = self._settings["vision.patch_size"], self._settings["vision.projector.scale_factor"]
        pixels = helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [self._side, self._side, 3])
        self._model = helper.make_model(
            helper.make_graph([], "tile_encoder", [pixels], []),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_OPS, 1)],
            ir_version=IR_VERSION,
        )
        states = self._patches("pixels")
        for block in range(self._settings["vision.block_count"]):
            states = self._block(states, f"v.blk.{block}")
        embeddings = self._projected(self._normalized(states, "v.post_ln"))
        shape = [(self._side // self._patch // self._merge) ** 2, self._settings["vision.projection_dim"]]
        self._model.graph.output.append(helper.make_tensor_value_info(embeddings, TensorProto.FLOAT, shape))

    def serialized(self) -> bytes:
        return bytes(self._model.SerializeToString())

    def _patches(self, pixels: str) -> str:
        mean, std = (255 * np.array(self._settings[f"vision.image_{name}"]) for name in ("mean", "std"))
        pixels = self._node("Div", self._node("Sub", pixels, self._floats(mean)), self._floats(std))
        across, patch = self._side // self._patch, self._patch
        grid = self._node("Transpose", self._reshaped(pixels, -1, patch, across, patch, 3), perm=[0, 2, 4, 1, 3])
        kernel = self._weights["v.patch_embd.weight"].reshape(-1, 3 * patch * patch)
        states = self._node("MatMul", self._reshaped(grid, 1, -1, 3 * patch * patch), self._floats(kernel.T))
        offsets = self._weights["v.patch_embd.bias"] + self._weights["v.position_embd.weight"]
        return self._node("Add", states, self._floats(offsets))

    def _block(self, states: str, name: str) -> str:
        normal, heads = self._normalized(states, f"{name}.ln1"), self._settings["vision.attention.head_count"]
        inputs = [self._linear(normal, f"{name}.attn_{part}") for part in "qkv"]
        attended = self._node("MultiHeadAttention", *inputs, domain=RUNTIME_OPS, num_heads=heads)
        states = self._node("Add", states, self._linear(attended, f"{name}.attn_out"))
        wide = self._linear(self._normalized(states, f"{name}.ln2"), f"{name}.ffn_up")
        wide = self._node("FastGelu", wide, domain=RUNTIME_OPS)
        return self._node("Add", states, self._linear_by_patch(wide, f"{name}.ffn_down"))

    def _projected(self, states: str) -> str:
        """Each square of neighbouring patches becomes one token."""
        across, width = (
            self._side // self._patch // self._merge,
            self._merge * self._settings["vision.embedding_length"],
        )
        squares = self._node("Transpose", self._reshaped(states, -1, self._merge, across, width), perm=[0, 2, 1, 3])
        weights = self._floats(self._weights["mm.model.fc.weight"].T)  # too little work to be worth rounding
        return self._node("MatMul", self._reshaped(squares, -1, self._merge * width), weights)

    def _linear(self, states: str, name: str) -> str:
        bias = self._floats(self._weights[f"{name}.bias"])
        return self._node("DynamicQuantizeMatMul", states, *self._quantized(name), "", bias, domain=RUNTIME_OPS)

    def _linear_by_patch(self, states: str, name: str) -> str:
        """Each patch is scaled by itself, since a few have values so large that one scale would flatten the rest."""
        largest = self._node("ReduceMax", states, axes=[-1])
        largest = self._node("Max", largest, self._floats(np.array(LEAST_SCALE)))
        scaled = self._node("Div", states, largest)
        product = self._node("DynamicQuantizeMatMul", scaled, *self._quantized(name), domain=RUNTIME_OPS)
        return self._node("Add", self._node("Mul", product, largest), self._floats(self._weights[f"{name}.bias"]))

    def _quantized(self, name: str) -> tuple[str, str]:
        """A layer's weights as whole numbers, and the scale of each output."""
        weights = self._weights[f"{name}.weight"].astype(np.float32)
        scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / LARGEST_WEIGHT
        return self._constant(np.rint(weights / scales[:, None]).astype(np.int8).T), self._floats(scales)

    def _normalized(self, states: str, name: str) -> str:
        scale, bias = (self._floats(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        epsilon = self._settings["vision.attention.layer_norm_epsilon"]
        return self._node("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def _reshaped(self, states: str, *shape: int) -> str:
        return self._node("Reshape", states, self._constant(np.array(shape, np.int64)))

    def _floats(self, values: NDArray[Any]) -> str:
        return self._constant(values.astype(np.float32))

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant_{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
