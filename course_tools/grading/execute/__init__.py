"""Run a repaired notebook, judge its answers outside the kernel, and say what is certain."""
