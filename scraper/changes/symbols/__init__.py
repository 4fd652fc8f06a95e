"""Matches the old classes and members with the new ones, and finds which differences break callers.

Start at `compare.py`.
"""
