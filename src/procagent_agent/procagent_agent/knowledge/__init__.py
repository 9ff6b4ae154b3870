"""Answers that need a model, from the notes or from the picture, and the responder that chooses among them."""
