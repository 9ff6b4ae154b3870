# `jetson` with every model under Apache-2.0, for a Jetson with 64 GB. This profile has never been run.
format: 1
base: jetson
proposer: {zero_shot: siglip-base}  # CLIP's model card puts deployment out of scope
verifier: {model: qwen2.5-vl-7b, deadline_s: 40}  # the 3B is for research only; this one is over twice its size
speaker: {model: coqui-ljspeech}  # Piper's engine is GPL-3.0; this one needs the espeak-ng program
