"""Oracle inequalities for penalised model selection."""
