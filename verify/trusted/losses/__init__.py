"""The checker of binary margin losses."""
