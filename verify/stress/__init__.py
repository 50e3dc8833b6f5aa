"""Seeded attempts to get a false verdict out of the toolkit. See docs/stress.md."""
