"""Families of losses: their results, text and figures."""
