"""Markdown, figures and JSON, and the safe writing of them."""
