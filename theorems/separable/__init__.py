"""Distributions on which some predictor makes no error."""
