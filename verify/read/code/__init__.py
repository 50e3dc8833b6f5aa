"""A loss in PyTorch, JAX or NumPy, read as one formula for each label."""
