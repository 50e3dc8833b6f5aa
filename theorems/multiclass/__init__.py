"""Surrogate losses for more than two classes."""
