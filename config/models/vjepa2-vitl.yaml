format: 1
name: vjepa2-vitl
repo: facebook/vjepa2-vitl-fpc64-256
revision: "b3c1679b7c34d3255ef3547f27c7b226aefab26f"
files: [model.safetensors, config.json]
licence: MIT
encoder:
  library: transformers
  size: 128
  video: {frames: 8, layers: 12}
