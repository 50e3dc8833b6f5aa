"""The analysis of a surrogate for any target loss."""
