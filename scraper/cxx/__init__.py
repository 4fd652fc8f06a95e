"""Reads C and C++. This is the only place in the program where code is turned into declarations.

Text becomes tokens (`lexer.py`), its directives are acted on (`preprocessing/`), and its statements become
symbols with typed declarations (`parsing/`). Start at `sources.py`, which does that for all the files of a
site. `lookup/` then answers what a name, a type or a constant means.
"""
