"""The work of the archive node: a run's pictures and sound, and learning while the station is idle."""
