"""The `recover` command turns saved pages, diffs, web archives and URLs into exact files.

Start at `api.py`.
"""
