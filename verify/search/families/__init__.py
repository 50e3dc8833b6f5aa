"""Margin losses with parameters, decided by kernel proofs. One loss is a family of one."""
