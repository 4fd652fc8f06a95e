"""Writes all releases of a project as one folder of linked pages. Start at `files.py`."""
