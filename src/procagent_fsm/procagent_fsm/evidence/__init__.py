"""Steps that are shown to be done by their own evidence, and not by the proposer.

Each kind is a module with a subclass of `EvidenceKind` (kind.py), listed in `KINDS` in checker.py. The observer
(observer.py) is a language model that can judge the observations of any kind.
"""
