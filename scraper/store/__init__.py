"""Writes and reads the output folder: the releases, their index, the state between runs and the cache.

Start with `layout.py`, which says where everything is. `published.py` reads a release, `stage.py` builds one,
and `locked.py` publishes it under the project's lock. `damage.py` checks a release, `state.py` and `cache.py`
keep data between runs, and `user_folder.py` writes into a folder that the user names.
"""
