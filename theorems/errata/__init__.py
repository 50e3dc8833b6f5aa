"""Statements that do not hold as printed, each with a counterexample."""
