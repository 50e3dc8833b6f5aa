"""The analysis of a loss that is written in PyTorch, JAX or NumPy."""
