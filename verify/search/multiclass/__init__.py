"""The untrusted search for the steps of a multiclass certificate."""
