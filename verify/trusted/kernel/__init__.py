"""The trusted core: terms, inference rules and the one solver call."""
