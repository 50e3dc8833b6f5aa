"""Formulas as typed: an expression tree, its parser and its printers."""
