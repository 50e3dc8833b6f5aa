"""All that a verdict depends on, and nothing else. See docs/trust.md."""
