"""Labelled recordings: reading step files and IKEA ASM, pairing recordings with labels, and writing bags."""
