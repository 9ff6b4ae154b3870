format: 1
name: vjepa2-vitl
repo: facebook/vjepa2-vitl-fpc64-256
files: [model.safetensors, config.json]
licence: MIT
encoder:
  library: transformers
  size: 128
  video: {frames: 8, layers: 12}
