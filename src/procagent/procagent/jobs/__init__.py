"""What long commands share: a cache, output folders and progress."""
