"""Renames SigLIP's tensors from the names of transformers, with which Google publishes it, to those of open_clip."""

import torch

Weights = dict[str, torch.Tensor]
VISION, TEXT, TRUNK = "vision_model.", "text_model.", "visual.trunk."
POOL = f"{TRUNK}attn_pool."
LAYER_PARTS = ("layer_norm1", "layer_norm2", "self_attn.out_proj", "mlp.fc1", "mlp.fc2")
# For each tower: its blocks in open_clip, their fused attention input, and their names for LAYER_PARTS.
TOWERS = {
    VISION: (f"{TRUNK}blocks", "attn.qkv.", ("norm1", "norm2", "attn.proj", "mlp.fc1", "mlp.fc2")),
    TEXT: ("text.transformer.resblocks", "attn.in_proj_", ("ln_1", "ln_2", "attn.out_proj", "mlp.c_fc", "mlp.c_proj")),
}
MODULES = {
    f"{VISION}embeddings.patch_embedding": f"{TRUNK}patch_embed.proj",
    f"{VISION}post_layernorm": f"{TRUNK}norm",
    f"{VISION}head.attention.out_proj": f"{POOL}proj",
    f"{VISION}head.layernorm": f"{POOL}norm",
    f"{VISION}head.mlp.fc1": f"{POOL}mlp.fc1",
    f"{VISION}head.mlp.fc2": f"{POOL}mlp.fc2",
    f"{TEXT}final_layer_norm": "text.ln_final",
    f"{TEXT}head": "text.text_projection",
}


def to_open_clip(theirs: Weights) -> Weights:
    ours = {
        "logit_scale": theirs["logit_scale"].reshape(()),
        "logit_bias": theirs["logit_bias"].reshape(()),
        f"{TRUNK}pos_embed": theirs[f"{VISION}embeddings.position_embedding.weight"][None],
        f"{POOL}latent": theirs[f"{VISION}head.probe"],
        "text.token_embedding.weight": theirs[f"{TEXT}embeddings.token_embedding.weight"],
        "text.positional_embedding": theirs[f"{TEXT}embeddings.position_embedding.weight"],
    }
    for kind in ("weight", "bias"):
        ours |= {f"{new}.{kind}": theirs[f"{old}.{kind}"] for old, new in MODULES.items()}
        fused = theirs[f"{VISION}head.attention.in_proj_{kind}"]
        ours[f"{POOL}q.{kind}"], ours[f"{POOL}kv.{kind}"] = fused[: len(fused) // 3], fused[len(fused) // 3 :]
        for tower, (blocks, attention, parts) in TOWERS.items():
            depth = sum(name.startswith(tower) and name.endswith("layer_norm1.bias") for name in theirs)
            for i in range(depth):
                layer, block = f"{tower}encoder.layers.{i}.", f"{blocks}.{i}."
                ours[block + attention + kind] = torch.cat([theirs[f"{layer}self_attn.{x}_proj.{kind}"] for x in "qkv"])
                for old, new in zip(LAYER_PARTS, parts, strict=True):
                    ours[f"{block}{new}.{kind}"] = theirs[f"{layer}{old}.{kind}"]
    return ours
