"""Real analysis and expectation: what the theory of losses stands on."""
