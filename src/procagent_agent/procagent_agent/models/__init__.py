"""The models that know nothing of the dialogue: the sentence embedder, and the observer of a guide's step."""
