"""The steps of a fetch, from a release's name to its proved files."""
