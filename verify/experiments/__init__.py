"""Evaluating statements on generated cases. Nothing here is trusted. See docs/experiments.md."""
