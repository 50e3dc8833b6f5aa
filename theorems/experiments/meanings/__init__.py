"""The model in which claims are evaluated: a meaning for each notion, and generated values.

A meaning is computed in another way than its definition says, so that a wrong definition shows.
"""

from theorems.experiments.meanings import analysis, classes, distributions, functions, losses

__all__ = ["analysis", "classes", "distributions", "functions", "losses"]
