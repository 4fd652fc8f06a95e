"""Typed changes between two sites, and their renderers. Pure."""
