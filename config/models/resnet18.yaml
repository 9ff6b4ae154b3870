format: 1
name: resnet18
repo: timm/resnet18.a1_in1k
revision: "491b427b45c94c7fb0e78b5474cc919aff584bbf"
files: [model.safetensors]
licence: Apache-2.0
encoder:
  library: timm
  architecture: resnet18
