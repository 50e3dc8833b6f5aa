"""When minimising a loss gives scores of the right sign."""
