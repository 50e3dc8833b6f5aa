"""The losses in common use: their best scores, H and ψ, and their shapes."""
