"""`procagent eval scenario` and `eval captions`: scripted checks on drawn images, in the formats of NVIDIA xr-ai."""
