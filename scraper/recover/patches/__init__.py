"""Finds the file that a patch applies to, applies it, and checks the result against git's hash.

Start at `queue.py`.
"""
