"""What the notions mean on concrete cases, and the experiments that go with the claims."""
