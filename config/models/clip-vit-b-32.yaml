format: 1
name: clip-vit-b-32
# OpenAI's CLIP, the paper's family.
repo: timm/vit_base_patch32_clip_224.openai
revision: "a6f597a30f7b82c51704746581f9a4e41421e878"
files: [open_clip_model.safetensors]
licence: MIT
encoder:
  library: open_clip
  architecture: ViT-B-32-quickgelu
  mean: [0.48145466, 0.4578275, 0.40821073]
  std: [0.26862954, 0.26130258, 0.27577711]
