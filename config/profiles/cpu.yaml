# The best models that run together, in real time, on two cores.
format: 1
camera: {width: 640, fps: 9}
proposer: {zero_shot: siglip-base, few_shot: dinov2-small, fps: 3, threads: 1}
verifier:
  model: smolvlm2-500m
  clip_encoder: vjepa2-vitl
  threads: 2
  context: 1024
  deadline_s: 60
  max_tokens: 40
  mosaic: true
  trust: 0.2  # this model is near chance on fine actions
agent: {model: smollm2-1.7b, embedder: minilm-l6, threads: 2, context: 2048, deadline_s: 120, max_tokens: 60}
listener: {model: whisper-base-en, threads: 2}
speaker: {model: piper-ljspeech}
