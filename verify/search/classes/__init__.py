"""Multiclass losses with parameters, for every number of classes at once."""
