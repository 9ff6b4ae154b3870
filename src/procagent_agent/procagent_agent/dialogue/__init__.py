"""When the agent speaks, what an utterance means, and what it does in reply."""
