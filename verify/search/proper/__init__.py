"""Whether a loss is proper, and what its minimisers say about the probabilities."""
