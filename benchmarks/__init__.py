"""Speed, memory and accuracy beside the peers. `python -m benchmarks DATA` runs them all."""
