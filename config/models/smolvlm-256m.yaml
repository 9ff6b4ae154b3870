format: 1
name: smolvlm-256m
repo: HuggingFaceTB/SmolVLM-256M-Instruct
revision: "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
files: [model.safetensors, config.json, preprocessor_config.json, tokenizer.json, tokenizer_config.json, special_tokens_map.json]
licence: Apache-2.0
gguf:
  convert: q8_0
  weights: model-q8_0.gguf
  projector: mmproj-f16.gguf
  tile_px: 512
  int8_encoder: true
