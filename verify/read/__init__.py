"""Reading formulas as people type them, and printing them as LaTeX."""
