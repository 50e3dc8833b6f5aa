"""Tactics and numerical searches. They are free to be wrong, since a checker decides."""
