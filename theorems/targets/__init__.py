"""Surrogates for any target loss."""
