"""Typed records of what a site holds, and of what changed between two."""
