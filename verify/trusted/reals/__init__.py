"""Real inequalities: a search that writes proofs, and a checker that accepts them."""
