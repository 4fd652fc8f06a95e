"""Reads C and C++ without a compiler, and leaves macros unexpanded. It holds two readers.

The first finds the declarations in a source file. Start with `outline_of` in `outline.py`. It cleans the text
with `code.py`, splits it with `tokens.py`, reads it with `heads.py`, `statements.py` and `naming.py`, and
returns the records of `declared.py`.

The second parses one member's signature into its types and parameters. Start with `declaration_of` in
`declarations.py`. It calls `signatures.py`, which splits the text with `lexing.py` and hands the pieces to
the cxxheaderparser library through `cxxheader.py`.

`qualified_names.py` splits and joins names such as `a::B`. `parameters.py` and `spacing.py` make two
spellings comparable, and `deprecation.py` recognises deprecations.
"""
