"""ProcAgent's perception: sources of frames, the proposer, the verifier, and the capture of demonstrations."""
