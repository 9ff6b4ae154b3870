# The smallest real models. They prove that the graph works, not that it is accurate.
format: 1
base: cpu
proposer: {few_shot: resnet18}
verifier: {model: smolvlm-256m, clip_encoder: null, max_tokens: 16, trust: 0}
agent: {model: smollm2-135m, threads: 1, max_tokens: 24}
listener: {model: whisper-tiny}
