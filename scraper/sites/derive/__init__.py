"""Derives a site: makes its noise-free copy (`normalized/`) and datasets (`data/`) from its exact `files/`.

Start with `Deriver` in `deriver.py`. It runs the functions of `tasks.py` in the processes of `workers.py`.
"""
