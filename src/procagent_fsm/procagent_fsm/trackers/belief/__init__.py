"""The default tracker: a forward filter over all that may have happened, mistakes included.

See docs/contribute/tracker.md.
"""
