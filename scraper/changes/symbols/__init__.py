"""Pairs the classes and members of two sites, and asks the rules about each. Start at `compare.py`."""
