format: 1
name: smolvlm2-500m
repo: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
revision: "4cde9d208e19519c36917aa170fffc7e381aa0ad"
files: [model.safetensors, config.json, preprocessor_config.json, tokenizer.json, tokenizer_config.json, special_tokens_map.json]
licence: Apache-2.0
gguf:
  convert: q8_0
  weights: model-q8_0.gguf
  projector: mmproj-f16.gguf
  tile_px: 512
  int8_encoder: true
