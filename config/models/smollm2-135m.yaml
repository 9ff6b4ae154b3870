format: 1
name: smollm2-135m
repo: HuggingFaceTB/SmolLM2-135M-Instruct
revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac"
files: [model.safetensors, config.json, tokenizer.json, tokenizer_config.json, special_tokens_map.json]
licence: Apache-2.0
gguf:
  convert: q8_0
  weights: model-q8_0.gguf
