format: 1
name: whisper-base-en
repo: openai/whisper-base.en
revision: "911407f4214e0e1d82085af863093ec0b66f9cd6"
files: [model.safetensors, config.json, generation_config.json, tokenizer.json, tokenizer_config.json]
licence: Apache-2.0
engine: faster_whisper
