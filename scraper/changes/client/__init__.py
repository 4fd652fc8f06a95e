"""Finds the changes that the *client*, which is the user's own code, could notice, and says where.

Start at `narrowing.py`. `units.py` works out which of the library's headers the code includes, `mentions.py`
reads the names in it, `reach.py` follows them through the `library.py` index, and `places.py` ties the result
to changes. With `--compile`, `compiling.py` has a compiler decide.
"""
