"""Checking claims in dependency order, in worker processes."""
