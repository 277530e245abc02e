"""Compiled by Numba. `stepping` is one step, and `compiled` has the entry points."""
