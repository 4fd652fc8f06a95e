"""Releases, folders and raw diffs as the sides of a comparison."""
