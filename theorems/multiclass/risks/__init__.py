"""From conditional risks to risks under a distribution."""
