"""Exact, proved files from Gitiles."""
