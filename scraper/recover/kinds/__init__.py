"""Holds a module for each kind of input that files are recovered from, such as a saved page or a diff.

Each module has the functions `recognises(capture)` and `read(capture)`, where `capture` is the input.

Start at `../read.py`, which tries them in order. Recognising must be quick, since `normalize` does it for any
file, so a module imports its libraries only when it reads.
"""
