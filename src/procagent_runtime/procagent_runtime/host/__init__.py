"""This machine: its paths, network, shared memory, threads and Jetson sensors."""
