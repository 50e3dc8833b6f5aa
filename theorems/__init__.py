"""The theory of surrogate losses: foundations, definitions, and claims by topic."""
