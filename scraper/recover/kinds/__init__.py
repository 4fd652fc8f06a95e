"""Holds a reader for each kind of capture: a module with `recognises(capture)` and `read(capture)`.

Start at `../read.py`, which tries them in order. Recognising must be quick, since `normalize` does it for any
file, so a module imports its libraries only when it reads.
"""
