"""Turns the tokens of a file into symbols with typed declarations. Start at `reader.py`."""
