"""The classical multiclass methods, each decided."""
