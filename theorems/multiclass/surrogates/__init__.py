"""From the scores of a surrogate to its set S."""
