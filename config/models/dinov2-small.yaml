format: 1
name: dinov2-small
repo: facebook/dinov2-small
revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056"
files: [model.safetensors, config.json]
licence: Apache-2.0
encoder:
  library: transformers
