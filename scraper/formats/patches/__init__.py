"""Unified diffs and git's binary patches."""
