"""The ψ-transform, and the bound on the excess risk that it gives."""
