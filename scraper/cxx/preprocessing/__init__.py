"""Acts on the directives of a file: its macros, `#if`s and includes. Start at `preprocessor.py`."""
