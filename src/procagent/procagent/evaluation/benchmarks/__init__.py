"""`procagent bench`: speed, as ratios against baselines on the same machine. docs/evaluate/speed.md lists them."""
