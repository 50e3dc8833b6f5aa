"""Certificates on disk, and their replay by the checkers alone."""
