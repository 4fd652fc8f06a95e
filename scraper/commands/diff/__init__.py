"""The `diff` command: it opens two sides and hands them to `changes/`. Start at `api.py`."""
