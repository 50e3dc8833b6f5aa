"""Proper losses: those whose best scores give the true probabilities."""
