"""Step files, bags and IKEA ASM, and pairing recordings with their labels."""
