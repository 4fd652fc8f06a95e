"""Symbols, files and includes, followed from release to release."""
