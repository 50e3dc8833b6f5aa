"""Piecewise-linear surrogates with rational data, which are always decided within the limits.

The least surrogate risk is concave and piecewise linear in the distribution p. On each of its
pieces the surrogate regret is linear in p and the target regret is convex, so only the corners of
the pieces matter. `subdivision` finds them, `ratios` compares the two regrets there, and `proofs`
has the kernel confirm the outcome.
"""
