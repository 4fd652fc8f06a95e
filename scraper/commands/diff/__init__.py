"""The `diff` command reports the API changes between two Doxygen sites. Start at `api.py`.

The comparison itself is in the package `changes/`.
"""
