"""The theorems that the calculus tactics apply."""
