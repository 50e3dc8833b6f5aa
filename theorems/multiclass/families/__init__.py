"""Conditions under which whole families of multiclass losses are calibrated."""
