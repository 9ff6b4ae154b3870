"""The language at the level of words: stems, numbers, phrases, and which steps a text names."""
