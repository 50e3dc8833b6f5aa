"""Tactics that decide a `Problem`, by the theorems of theorems/targets."""
