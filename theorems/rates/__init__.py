"""How fast the excess risk falls with the excess φ-risk."""
