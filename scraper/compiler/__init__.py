"""Runs a C or C++ compiler on text from strangers, to check its syntax. Nothing is built or executed.

`program.py` finds and runs the compiler, `workspace.py` gives it a site's headers, and `messages.py` reads
what it says. `build_database.py` has the flags of a user's own files.
"""
