"""How work runs: threads, executors, the memory budget, compiled kernels and safe writing."""
