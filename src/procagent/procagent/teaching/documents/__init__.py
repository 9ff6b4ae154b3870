"""Drafts a task from a written instruction. No model writes any of it: every word and number is the document's."""
