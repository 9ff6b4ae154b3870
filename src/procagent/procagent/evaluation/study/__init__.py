"""`procagent eval run`, `ikea` and `proposer`: the study of the ProcAgent paper's section 5.

runner.py plays each setup over each case, ../scoring scores the trials, and report.py writes the files.
"""
