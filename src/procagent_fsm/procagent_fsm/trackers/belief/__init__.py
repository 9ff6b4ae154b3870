"""A forward filter over everything that may have happened, mistakes included. See docs/contribute/tracker.md."""
