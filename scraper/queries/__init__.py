"""The steps of `history` and `export`, over a project's releases."""
