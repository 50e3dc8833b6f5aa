"""Independent samples, and what holds of them with high probability."""
