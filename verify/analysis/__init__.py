"""A question in, an answer out: the public `analyze_*` and `prove`."""
