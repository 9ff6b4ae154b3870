"""Profiles, the model catalog, the model store and the chat back ends."""
