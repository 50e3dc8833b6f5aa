"""Collects claims as tests."""
