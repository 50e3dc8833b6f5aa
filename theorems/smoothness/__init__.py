"""What an optimiser needs of a loss: convexity in the parameters, and smoothness."""
