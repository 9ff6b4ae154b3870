# The `cpu` profile's models, for a Jetson with 8 or 16 GB. This profile has never been run.
format: 1
base: cpu
verifier: {threads: 4}
agent: {threads: 4}
listener: {threads: 4}
