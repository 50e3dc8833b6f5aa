"""Smooth and mixed surrogates, for any target. docs/smooth.md tells the method."""
