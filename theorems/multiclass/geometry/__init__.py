"""Calibration as a property of the set S of loss vectors."""
