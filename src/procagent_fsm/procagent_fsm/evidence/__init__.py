"""Steps that are shown to be done by their own evidence, and not by the proposer."""
