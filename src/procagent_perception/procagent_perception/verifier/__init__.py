"""The verifier, the costly second stage: a vision-language model or a clip model, asked only when needed."""
