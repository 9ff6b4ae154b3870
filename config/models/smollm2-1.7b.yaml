format: 1
name: smollm2-1.7b
repo: HuggingFaceTB/SmolLM2-1.7B-Instruct
revision: "31b70e2e869a7173562077fd711b654946d38674"
files: [model.safetensors, config.json, tokenizer.json, tokenizer_config.json, special_tokens_map.json]
licence: Apache-2.0
gguf:
  convert: q8_0
  weights: model-q8_0.gguf
