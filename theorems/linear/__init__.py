"""A convex loss can mislead a linear predictor."""
