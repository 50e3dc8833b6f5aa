"""Untrusted search for what `verify.losses.check` then accepts or rejects."""
