"""Reading and writing text, YAML, files, media and images."""
