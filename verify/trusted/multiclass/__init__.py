"""The checker of multiclass losses at a fixed number of classes."""
