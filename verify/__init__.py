"""Proofs and exact counterexamples for the theory of surrogate losses."""
