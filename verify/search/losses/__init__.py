"""Untrusted search for what `verify.trusted.losses.check` then accepts or rejects."""
