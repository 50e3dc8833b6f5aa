"""What the optimal scores of a convex, calibrated loss say about the probability of a label."""
