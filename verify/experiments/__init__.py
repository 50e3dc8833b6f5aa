"""Evaluating statements on generated cases. Nothing here is trusted. See docs/experiments.md."""

from verify.experiments.evaluate import COMPILERS
from verify.experiments.quantifiers import quantified

COMPILERS.update(forall=quantified, exists=quantified)
