"""Calculus in the kernel: tactics that differentiate a formula, and reason from the sign."""
