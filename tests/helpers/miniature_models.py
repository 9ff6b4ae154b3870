"""The paper's models in miniature: their architectures and special tokens for llama.cpp, with random weights.

They say nothing sensible, but take the paths that only these architectures have, such as a sliding window.
"""

import sys

import numpy as np

from procagent_runtime.models import llama_source, store

WIDTH, HEADS = 64, 2
HARMONY = ["<|start|>", "<|channel|>", "<|message|>", "<|end|>", "<|call|>", "<|return|>"]
QWEN = ["<|im_start|>", "<|vision_start|>", "<|vision_end|>", "<|im_end|>"]
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)


def llama_cpp_source():
    return llama_source.fetch() / llama_source.LLAMA_CPP


def _write(path, architecture, fill, shapes, tensors=None):
    if (library := str(llama_cpp_source() / "gguf-py")) not in sys.path:
        sys.path.append(library)
    import gguf

    path.parent.mkdir(parents=True, exist_ok=True)
    writer, random = gguf.GGUFWriter(path, architecture), np.random.default_rng(0)
    fill(writer)
    drawn = {name: random.normal(0, shape[-1] ** -0.5, shape) for name, shape in shapes.items()}
    drawn |= {name: np.ones(WIDTH) for name in shapes if name.endswith(("norm.weight", "ln1.weight", "ln2.weight"))}
    for name, values in (drawn | (tensors or {})).items():
        writer.add_tensor(name, values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_text_model(writer, special, template):
    """A token for each byte, then the special ones, of which the last ends a reply."""
    from gguf.vocab import bytes_to_unicode

    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(2)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list([*bytes_to_unicode().values(), "zq", *special])
    writer.add_token_types([1] * 257 + [3] * len(special))
    writer.add_token_merges(["z q"])
    writer.add_bos_token_id(257)
    writer.add_eos_token_id(256 + len(special))
    writer.add_chat_template(template)


def _linear(*names, shape=(WIDTH, WIDTH)):
    return {f"{name}.weight": shape for name in names} | {f"{name}.bias": shape[:-1] for name in names}


def _text_shapes(tokens, block):
    block = block | _linear("attn_q", "attn_k", "attn_v") | {"attn_norm.weight": (WIDTH,)}
    shapes = {"token_embd.weight": (tokens, WIDTH), "output.weight": (tokens, WIDTH), "output_norm.weight": (WIDTH,)}
    return shapes | {f"blk.{layer}.{name}": shape for layer in range(2) for name, shape in block.items()}


def write_gpt_oss(spec, always_says=None):
    """With gpt-oss's own template, and its window of 128 tokens."""

    def fill(writer):
        template = llama_cpp_source() / "models/templates/openai-gpt-oss-120b.jinja"
        _describe_text_model(writer, HARMONY, template.read_text())
        writer.add_sliding_window(128)
        writer.add_expert_count(2)
        writer.add_expert_used_count(2)
        writer.add_expert_feed_forward_length(WIDTH)

    block = _linear("ffn_gate_exps", "ffn_up_exps", "ffn_down_exps", shape=(2, WIDTH, WIDTH)) | _linear("attn_output")
    block |= _linear("ffn_gate_inp", shape=(2, WIDTH))
    block |= {"attn_sinks.weight": (HEADS,), "post_attention_norm.weight": (WIDTH,)}
    tokens, fixed = 257 + len(HARMONY), {}
    if always_says:
        chosen = np.arange(tokens) == 257 + HARMONY.index(always_says)
        fixed = {"token_embd.weight": np.full((tokens, WIDTH), 100), "output.weight": np.outer(chosen, np.ones(WIDTH))}
    _write(store.folder_of(spec) / spec.gguf.weights, "gpt-oss", fill, _text_shapes(tokens, block), fixed)


def write_qwen_vl(spec):
    """With Qwen2.5-VL's positions in three dimensions, and its token for each 28 by 28 pixels."""

    def fill_text(writer):
        _describe_text_model(writer, QWEN, CHATML)
        writer.add_rope_dimension_sections([4, 6, 6, 0])

    def fill_projector(writer):
        writer.add_clip_has_vision_encoder(True)
        writer.add_clip_projector_type("qwen2.5vl_merger")
        writer.add_vision_image_size(560)
        writer.add_vision_patch_size(14)
        writer.add_vision_embedding_length(WIDTH)
        writer.add_vision_feed_forward_length(WIDTH)
        writer.add_vision_projection_dim(WIDTH)
        writer.add_vision_block_count(1)
        writer.add_vision_head_count(HEADS)
        writer.add_vision_attention_layernorm_eps(1e-6)
        writer.add_vision_image_mean([0.5] * 3)
        writer.add_vision_image_std([0.25] * 3)
        writer.add_vision_use_silu(True)
        writer.add_vision_n_wa_pattern(2)

    block = {f"{name}.weight": (WIDTH, WIDTH) for name in ("attn_output", "ffn_gate", "ffn_up", "ffn_down")}
    shapes = _text_shapes(257 + len(QWEN), block | {"ffn_norm.weight": (WIDTH,)})
    _write(store.folder_of(spec) / spec.gguf.weights, "qwen2vl", fill_text, shapes)
    layers = ("attn_q", "attn_k", "attn_v", "attn_out", "ffn_gate", "ffn_up", "ffn_down")
    shapes = _linear(*(f"v.blk.0.{name}" for name in layers))
    shapes |= {f"v.{name}.weight": (WIDTH,) for name in ("blk.0.ln1", "blk.0.ln2", "post_ln")}
    shapes |= dict.fromkeys(("v.patch_embd.weight", "v.patch_embd.weight.1"), (WIDTH, 3, 14, 14))
    shapes |= _linear("mm.0", shape=(4 * WIDTH, 4 * WIDTH)) | _linear("mm.2", shape=(WIDTH, 4 * WIDTH))
    _write(store.folder_of(spec) / spec.gguf.projector, "clip", fill_projector, shapes)
