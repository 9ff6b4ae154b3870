"""What drives the agent's language model: the responder and the observer."""
