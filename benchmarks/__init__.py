"""Timings, each beside a peer in the same run. Run one as `python -m benchmarks.NAME`."""
