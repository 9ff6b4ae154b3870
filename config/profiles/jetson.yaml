# The paper's models, with our own trained proposer, for a Jetson AGX Orin with 64 GB. This profile has never been run.
format: 1
camera: {width: 640, fps: 25}
proposer: {zero_shot: clip-vit-b-32, few_shot: dinov2-small, fps: 25, threads: 2}
verifier:
  model: qwen2.5-vl-3b
  threads: 4
  context: 4096
  deadline_s: 20
  max_tokens: 80
  mosaic: false
  trust: 0.7
agent:
  model: gpt-oss-20b
  embedder: minilm-l6
  arbiter: always
  threads: 4
  context: 4096
  deadline_s: 30
  max_tokens: 120
listener: {model: whisper-base-en, threads: 4}
speaker: {model: piper-ljspeech}
