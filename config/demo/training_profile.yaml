# What `make demo-data` trains with. Single frames are enough for a rendered build, and need no video encoder.
format: 1
base: cpu
proposer: {sees: frame}
