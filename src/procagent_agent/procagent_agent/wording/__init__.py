"""Choosing and filling the language's sentences, and matching its words."""
