format: 1
name: qwen2.5-vl-7b
# The paper's verifier, one size up and openly licensed. These files have not been downloaded or run by this project.
repo: unsloth/Qwen2.5-VL-7B-Instruct-GGUF
files: [Qwen2.5-VL-7B-Instruct-Q5_K_M.gguf, mmproj-F16.gguf]
licence: Apache-2.0
gguf:
  weights: Qwen2.5-VL-7B-Instruct-Q5_K_M.gguf
  projector: mmproj-F16.gguf
  image_px: 896  # at most 1,024 tokens; llama.cpp alone allows one picture 4,096, the whole context
