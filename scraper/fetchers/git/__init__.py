"""Reads a repository with the `git` program.

Start with `repository.py`, which implements `Repository`. `clone.py` manages the local clone that it reads
from, and `process.py` runs git. `checkout.py` is apart from these, and reads the user's own checkout.
"""
