"""Learning from kept runs: the work of `procagent train --from-runs`."""
