format: 1
name: whisper-tiny
repo: openai/whisper-tiny
revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"
files: [model.safetensors, config.json, generation_config.json, tokenizer.json, tokenizer_config.json]
licence: Apache-2.0
engine: faster_whisper
