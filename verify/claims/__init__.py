"""Claims, their discovery, their graph and the runner that gives them verdicts."""
