"""The Bayes rule, and the optimal risks as means of pointwise optima."""
