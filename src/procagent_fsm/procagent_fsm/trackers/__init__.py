"""Trackers turn the proposer's scores into entries of the step history, and raise alarms about steps out of order."""
