"""Has the sources whose files no git hash vouches for: websites, archives and folders.

Start with `source.py`, which has what they share. `sites.py`, `archives.py` and `folders.py` each observe one
kind, and `store/downloads.py` keeps what they got until it is published.
"""
