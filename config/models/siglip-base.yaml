format: 1
name: siglip-base
repo: google/siglip-base-patch16-224
revision: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
files: [model.safetensors, config.json, tokenizer.json, tokenizer_config.json, special_tokens_map.json, spiece.model]
licence: Apache-2.0
encoder:
  library: open_clip
  architecture: ViT-B-16-SigLIP
  layout: transformers_siglip
  mean: [0.5, 0.5, 0.5]
  std: [0.5, 0.5, 0.5]
