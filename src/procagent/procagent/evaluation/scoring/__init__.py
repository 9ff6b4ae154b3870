"""The one scorer: `procagent eval` and the tools compute every figure of tracking accuracy here.

truth.py says what really happened and trial.py what the system did. scorer.py compares the two, repetition_f1.py gives
the F1 of following unseen people, and estimates.py pools the values of many trials. docs/evaluate/evaluation.md defines
the measures.
"""
