"""Calibration of a typed multiclass surrogate: `search` proposes, and `check` decides."""
