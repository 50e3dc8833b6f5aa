"""Analysis of a binary margin loss. `search` finds, `check` decides, `api` joins them."""
